materials {grit}
fix young    all property/global youngsModulus peratomtype 5e6
fix poisson  all property/global poissonsRatio peratomtype 0.3
fix bounce   all property/global coefficientRestitution peratomtypepair 1 0.4
fix friction all property/global coefficientFriction peratomtypepair 1 0.5
fix erosion  all property/global k_finnie peratomtypepair 1 1
variable laws string "model hertz tangential history"
pair_style gran ${laws} tangential_damping on

fix floor all mesh/surface/stress file sheared.stl scale 0.02 surface_vel 0.1 0 0 wear finnie
fix blade all mesh/surface file sheared.stl scale 0.004 move 0.02 -0.02 0.01
fix turn  all move/mesh mesh blade rotate origin 0.02 -0.02 0.01 axis 1 1 0 period 0.08
fix lid   all mesh/surface/stress/servo file sheared.stl scale 0.02 move 0 0 0.00655 &
          com 0 0 0.00655 axis 0 0 -1 target_val 3 vel_max 0.5 kp 0.5 ki 20 kd 1e-6
fix walls all wall/gran ${laws} mesh n_meshes 3 meshes floor blade lid
fix side  all wall/gran ${laws} primitive type 1 yplane 0.03
fix inlet all mesh/surface/planar file sheared.stl scale 0.01 move 0 0 0.045

fix rod   all particletemplate/multisphere 11 density constant 2500 nspheres 2 spheres 0 0 0 0.0015 0.002 0 0 0.002
fix grain all particletemplate/sphere 13 density constant 2500 radius constant 0.001
fix rods   all particledistribution/discrete 14 1 rod 1
fix grains all particledistribution/discrete 14 1 grain 1
region bed block -0.02 0.02 -0.02 0.02 0.02 0.03
fix pack all insert/pack seed 21 distributiontemplate rods region bed insert_every once particles_in_region 1
fix pour all insert/stream seed 23 distributiontemplate grains insertion_face inlet extrude_length 0.004 &
         nparticles 2 particlerate 1000 vel constant 0 0 -2

group late initialize
variable grown atom 2.002*radius
variable speed equal vz[2]
fix grow    late adapt 25 atom diameter v_grown
fix limit   late nve/limit radius_ratio 0.0005
fix weight  all gravity 10 vector 0 0 -1
fix pull    all addforce 0 1e-5 0
fix squeeze all deform 1 x scale 0.9999
fix rigid   all multisphere
fix check   all check/timestep/gran 10 1 1
fix mean    all ave/time 1 4 4 v_speed
fix flow    all massflow/mesh vec_side 0 0 -1 mesh inlet

mesh_module 6dof id mount mass 0.002 center_of_mass (-0.02, -0.02, 0.01) moment_of_inertia &
  principal (1e-7, 2e-7, 3e-7) off_diagonal (1e-8, 0, 0)
mesh_module motion id swing rotate origin (0, 0, 0) axis (0, 0, 1) omega 60
mesh id flap file sheared.stl solid no material grit scale 0.002 translate (-0.02, -0.02, 0.01) mesh_modules {mount}
mesh id arm  file sheared.stl solid no material grit scale 0.002 translate (-0.02, 0.02, 0.01) mesh_modules {swing}
define_group id fast condition "vz < -1" update_every_time 0.0001
delete_particles id leak every_time 0.0001 region bed mode rate massrate 1e-6
calculate residence_time id stay regions {bed} check_every_time 0.00007
calculate massflow id outflow outlet_shape square center (0, 0, 0.0465) x_axis (1, 0, 0) length 0.03 &
  outward_vector (0, 0, -1) sum_additional_properties {vz}
