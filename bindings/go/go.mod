module rozen

go 1.27
