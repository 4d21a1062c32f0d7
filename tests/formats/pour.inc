# Grains rain onto a tilting plate and off it, from an empty start. The time step changes half-way.
units    si
boundary f f f
region   box block -0.06 0.06 -0.06 0.06 -0.01 0.06
create_box 1 box
timestep 2e-5
fix young    all property/global youngsModulus peratomtype 5e6
fix poisson  all property/global poissonsRatio peratomtype 0.3
fix bounce   all property/global coefficientRestitution peratomtypepair 1 0.3
fix friction all property/global coefficientFriction peratomtypepair 1 0.4
fix abrasion all property/global k_finnie peratomtypepair 1 1
pair_style gran model hertz tangential history
fix plate all mesh/surface/stress file plate.stl wear finnie
fix tilt  all move/mesh mesh plate rotate origin 0 0 0 axis 0 1 0 period 2
fix wall  all wall/gran model hertz tangential history mesh n_meshes 1 meshes plate
fix grain all particletemplate/sphere 1 density constant 2500 radius constant 0.002
fix mix   all particledistribution/discrete 2 1 grain 1
region above block -0.03 0.03 -0.03 0.03 0.003 0.02
fix rain  all insert/rate/region seed 3 distributiontemplate mix region above insert_every 100 &
          nparticles 1000 particlerate 30000 vel constant 0 0 -3
fix move  all nve/sphere
fix grid  all ave/euler cell_size_relative 5
compute pairs all pair/gran/local id force delta
variable odd atom x>0
