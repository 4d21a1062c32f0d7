fix weight all gravity $(10*v_turn) vector 0 0 -1
run ${steps}
write_dump all custom out/snapshots.txt id vx modify append yes
run $(v_steps/2)
