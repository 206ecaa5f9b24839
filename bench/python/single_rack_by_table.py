# single_rack.py for a listing made with -locations, whose racks come from a table.
import sys

with open(sys.argv[2]) as table:
    rack_of = dict(line.split() for line in table)
single = 0
with open(sys.argv[1]) as listing:
    for line in listing:
        if line[0].isdigit() and "[" in line:
            replicas = line.split("DatanodeInfoWithStorage[")[1:]
            racks = {rack_of[replica.partition(":")[0]] for replica in replicas}
            single += len(racks) == 1
print(single)
