#!/bin/sh
# A common mistake: nothing parts the answers, so this works for one host and fails for two.
for host do
  case $host in
    192.0.2.1?) printf /east/rack1 ;;
    192.0.2.2?) printf /east/rack2 ;;
    *) printf /default-rack ;;
  esac
done
