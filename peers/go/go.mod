module peers

go 1.27

require rozen v0.0.0

replace rozen => ../../bindings/go
