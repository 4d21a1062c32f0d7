fix young    all property/global youngsModulus peratomtype 5e6
fix poisson  all property/global poissonsRatio peratomtype 0.3
fix bounce   all property/global coefficientRestitution peratomtypepair 1 0.8
fix friction all property/global coefficientFriction peratomtypepair 1 0.4
pair_style gran model hertz tangential history
fix floor all wall/gran model hertz tangential history primitive type 1 zplane 0
fix weight all gravity 10 vector 0 0 -1
