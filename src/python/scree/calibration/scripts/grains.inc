# The grains, the walls' materials and the time step of every ready test. `scree calibrate` sets the variables diameter,
# spread, density, modulus, poisson, restitution, friction, rolling and cohesion from the study's [material] table.
variable wall_friction     index ${friction}
variable wall_rolling      index ${rolling}
variable wall_restitution  index ${restitution}
variable rayleigh_fraction index 0.18
variable seed              index 1

# Every material has the stiffness of the grains. The lining is too rough for them to slip on, like sandpaper.
materials {grain, wall, lining, smooth}
variable E equal v_modulus
variable P equal v_poisson
fix modulus all property/global youngsModulus peratomtype $E $E $E $E
fix poisson all property/global poissonsRatio peratomtype $P $P $P $P
material_properties grain density ${density}

# Only the first row and column matter, because walls do not touch each other.
variable e equal v_restitution
fix restitution all property/global coefficientRestitution peratomtypepair 4 &
  $e                  ${wall_restitution} $e $e &
  ${wall_restitution} 1                   1  1 &
  $e                  1                   1  1 &
  $e                  1                   1  1
fix friction all property/global coefficientFriction peratomtypepair 4 &
  ${friction}      ${wall_friction} 1.5 0 &
  ${wall_friction} 0                0   0 &
  1.5              0                0   0 &
  0                0                0   0
fix rolling all property/global coefficientRollingFriction peratomtypepair 4 &
  ${rolling}      ${wall_rolling} 1 0 &
  ${wall_rolling} 0               0 0 &
  1               0               0 0 &
  0               0               0 0
fix cohesion all property/global cohesionEnergyDensity peratomtypepair 4 &
  ${cohesion} 0 0 0 &
  0           0 0 0 &
  0           0 0 0 &
  0           0 0 0

variable laws string "normal hertz tangential history rolling_friction epsd2"
wall_contact_model ${laws}
if "${cohesion} > 0" then "particle_contact_model ${laws} cohesion sjkr" else "particle_contact_model ${laws}"

variable g equal 9.81
enable_gravity magnitude ${g}

variable smallest equal v_diameter*(1-v_spread)/2
variable largest  equal v_diameter*(1+v_spread)/2
particle_template id grain material grain radius uniform ${smallest} ${largest} minimum_particle_volume 0
particle_distribution id grains templates {grain} fractions {1}

variable shear_modulus equal v_modulus/(2*(1+v_poisson))
variable rayleigh_time equal PI*v_smallest*sqrt(v_density/v_shear_modulus)/(0.1631*v_poisson+0.8766)
simulation_timestep $(v_rayleigh_fraction*v_rayleigh_time)

# A grain falls through about its own size in this time. Beds count as settled far below the speed that it gains.
variable fall_time equal sqrt(v_diameter/v_g)
variable at_rest   equal 0.01*v_g*v_fall_time
write_to_terminal_timestep $(10*v_fall_time)
