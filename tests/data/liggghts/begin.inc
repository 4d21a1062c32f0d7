# Each *.in here writes results.txt, which must hold what LIGGGHTS wrote: the *.txt of the same name.
# tools/liggghts-reference writes those.
variable faces index "f f f"
variable units index si
variable laws  index "model hertz tangential history"

units        ${units}
atom_style   granular
atom_modify  map array sort 0 0
boundary     ${faces}
newton       off
communicate  single vel yes
region       box block -1 1 -1 1 -1 1 units box
create_box   2 box
neighbor     0.002 bin
neigh_modify delay 0
timestep     1e-5
soft_particles yes
hard_particles yes

fix young    all property/global youngsModulus peratomtype 1e7 3e7
fix poisson  all property/global poissonsRatio peratomtype 0.3 0.22
fix bounce   all property/global coefficientRestitution peratomtypepair 2 0.9 0.6 0.6 0.8
fix friction all property/global coefficientFriction peratomtypepair 2 0.1 0.45 0.45 0.2
pair_style gran ${laws}
pair_coeff * *
