float32[] data [1.5, 2]
