# Polyethylene pellets. Typical starting values in SI units, not calibrated ones.
# The modulus is softened from about 1 GPa, for a longer time step.
variable pellet_density     index 950
variable pellet_modulus     index 5e6
variable pellet_poisson     index 0.42
variable pellet_restitution index 0.6
variable pellet_friction    index 0.35
variable pellet_rolling     index 0.05

material_properties pellet density ${pellet_density} youngsModulus ${pellet_modulus} poissonsRatio ${pellet_poisson} &
  coefficientRestitution ${pellet_restitution} coefficientFriction ${pellet_friction} &
  coefficientRollingFriction ${pellet_rolling}
