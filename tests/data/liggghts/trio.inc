# Three spheres in a row that touch, between a plane and a mesh.
variable hot  index ""
variable cold index ""
create_atoms 1 single 0 0 0.4802 units box
create_atoms 2 single 0.002 0.001 0.4694 units box
create_atoms 1 single 0 0 0.4951 units box
set atom 1 diameter 0.020 density 2500 vx 0.01 vy 0.002 omegay -0.2
set atom 2 diameter 0.003 density 1800 vx -0.03 vz 0.04
set atom 3 diameter 0.010 density 2500 vy -0.002 omegax 0.3
fix sheet all mesh/surface file sheet.stl type 2 move 0.01 0.003 0 ${hot}
fix mesh  all wall/gran ${laws} mesh n_meshes 1 meshes sheet store_force yes
fix plane all wall/gran ${laws} primitive type 2 zplane 0.468 store_force yes ${cold}
