# Steel, for walls or shot. Typical starting values in SI units, not calibrated ones.
# The modulus is softened from about 200 GPa, for a longer time step.
variable steel_density     index 7850
variable steel_modulus     index 1e8
variable steel_poisson     index 0.3
variable steel_restitution index 0.7
variable steel_friction    index 0.3
variable steel_rolling     index 0.01

material_properties steel density ${steel_density} youngsModulus ${steel_modulus} poissonsRatio ${steel_poisson} &
  coefficientRestitution ${steel_restitution} coefficientFriction ${steel_friction} &
  coefficientRollingFriction ${steel_rolling}
