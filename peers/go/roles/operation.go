package roles

import (
	"fmt"
	"os"
	"slices"
	"time"
)

// TimeCodec is the program of bench/operation.hpp, for a library's two calls on one message.
func TimeCodec(decode func(payload []byte), encode func() []byte) {
	payload := Must(os.ReadFile(Argument("input")))
	decode(payload)
	work := func() { decode(payload) }
	if Argument("operation") == "encode" {
		work = func() { encode() }
	}
	for range 8 {
		work()
	}
	var times []float64
	for calls, end := 1, deadline(); len(times) == 0 || time.Now().Before(end); {
		start := time.Now()
		for range calls {
			work()
		}
		if took := time.Since(start); took < 200*time.Microsecond {
			calls *= 2
		} else {
			times = append(times, float64(took)/float64(calls))
		}
	}
	slices.Sort(times)
	fmt.Printf("{\"time\": %f}\n", times[len(times)/2])
	if output := Argument("output"); output != "" {
		Check(os.WriteFile(output, encode(), 0o600))
	}
}

// EndInTime ends the program even if whoever started it is gone.
func EndInTime() { time.AfterFunc(2*time.Minute, func() { os.Exit(1) }) }
