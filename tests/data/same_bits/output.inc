thermo_modify format float %.17g
thermo        ${every}
dump        particles all custom ${every} out/particles_*.txt id ix x y z vx vy vz omegax omegay omegaz fx fy fz radius
dump_modify particles format "%d %d %.17g %.17g %.17g %.17g %.17g %.17g %.17g %.17g %.17g %.17g %.17g %.17g %.17g"
dump        meshes all mesh/vtk ${every} out/meshes_*.vtk stress wear vel
dump_modify meshes binary yes
