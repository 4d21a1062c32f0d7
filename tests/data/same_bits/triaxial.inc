# The stresses on the six walls, and their targets.
variable cell   index 20000
variable shears index 2000
variable axial  equal ${cell}*(1+(step>${shears})*(step-${shears})/1000)
variable ax     equal (f_north[11]-f_south[11])*(f_top[12]-f_bottom[12])
variable ay     equal (f_east[10]-f_west[10])*(f_top[12]-f_bottom[12])
variable az     equal (f_east[10]-f_west[10])*(f_north[11]-f_south[11])
variable top    equal f_top[3]/v_az
variable bottom equal -f_bottom[3]/v_az
variable east   equal f_east[1]/v_ax
variable west   equal -f_west[1]/v_ax
variable north  equal f_north[2]/v_ay
variable south  equal -f_south[2]/v_ay
