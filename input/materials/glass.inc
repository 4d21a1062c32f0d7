# Glass beads. Typical starting values in SI units, not calibrated ones.
# The modulus is softened from about 70 GPa, for a longer time step.
variable glass_density     index 2500
variable glass_modulus     index 1e7
variable glass_poisson     index 0.22
variable glass_restitution index 0.8
variable glass_friction    index 0.3
variable glass_rolling     index 0.01

material_properties glass density ${glass_density} youngsModulus ${glass_modulus} poissonsRatio ${glass_poisson} &
  coefficientRestitution ${glass_restitution} coefficientFriction ${glass_friction} &
  coefficientRollingFriction ${glass_rolling}
