# Dry quartz sand. The rolling friction represents the angular shape of its grains.
# Typical starting values in SI units, not calibrated ones.
# The modulus is softened from about 80 GPa, for a longer time step.
variable sand_density     index 2650
variable sand_modulus     index 1e7
variable sand_poisson     index 0.25
variable sand_restitution index 0.4
variable sand_friction    index 0.5
variable sand_rolling     index 0.2

material_properties sand density ${sand_density} youngsModulus ${sand_modulus} poissonsRatio ${sand_poisson} &
  coefficientRestitution ${sand_restitution} coefficientFriction ${sand_friction} &
  coefficientRollingFriction ${sand_rolling}
