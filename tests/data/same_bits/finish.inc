if "${split} > 0" then "run ${split} upto"
run ${to} upto
write_restart ${save}
