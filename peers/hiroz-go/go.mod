module hirozpeer

go 1.27
