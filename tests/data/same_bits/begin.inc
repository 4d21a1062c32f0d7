# Each *.in and *.asx here is run in all the ways that must not change a bit. It includes this first, then
# output.inc and finish.inc, and writes any further dumps into out/ every ${every} steps.
#
# It runs from step ${from} to ${to}, in two runs if ${split} lies between them.
variable from  index 0
variable split index 0
variable to    index 3000
variable skin  index 0.001
variable every index 500
variable load  index half.restart
variable save  index end.restart
units si
