# Reports how many particles there are, where they are, and how they move.
variable n equal count(all)
print "${case}: $n $(xcm(all,x)) $(xcm(all,y)) $(xcm(all,z))" append results.txt
print "  $(bound(all,xmin)) $(bound(all,ymax)) $(bound(all,zmax)) $(vcm(all,x)) $(vcm(all,y)) $(vcm(all,z))" &
      append results.txt
