import sys

single = 0
with open(sys.argv[1]) as listing:
    for line in listing:
        if line[0].isdigit() and "[" in line:
            replicas = line[line.index("[") + 1 : line.rindex("]")].split(", ")
            racks = {replica.rpartition("/")[0] for replica in replicas}
            single += len(racks) == 1
print(single)
