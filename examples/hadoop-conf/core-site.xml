<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <property>
    <name>net.topology.node.switch.mapping.impl</name>
    <value>org.apache.hadoop.net.TableMapping</value>
  </property>
  <property>
    <name>net.topology.table.file.name</name>
    <value>racks.table</value>
  </property>
</configuration>
