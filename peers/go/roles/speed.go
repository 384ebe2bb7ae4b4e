// Package roles has the roles of peers/common/speed_roles.hpp, for any Go library.
package roles

import (
	"fmt"
	"log"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Argument is the value of one name=value on the command line, or empty.
func Argument(name string) string {
	for _, word := range os.Args[1:] {
		if value, found := strings.CutPrefix(word, name+"="); found {
			return value
		}
	}
	return ""
}

// Number is the same for one that must be there.
func Number(name string) float64 { return Must(strconv.ParseFloat(Argument(name), 64)) }

// Must ends the program at an error.
func Must[T any](value T, err error) T {
	Check(err)
	return value
}

// Check does too.
func Check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// Stack is a library, with one kind of message.
type Stack[T any] struct {
	Message *T
	Number  func(*T) *int32
	// Publisher also gives a way to wait for a subscriber.
	Publisher func(topic string, keepAll bool) (publish func(*T), wait func())
	// Subscribe gives a way to wait until the callback has returned false.
	Subscribe func(topic string, keepAll bool, callback func(*T) bool) (run func())
}

// tally ends the program at a message that is missing or out of order.
type tally int32

func (t *tally) hasMoreAfter(number int32) bool {
	if *t++; max(number, -number) != int32(*t) {
		log.Fatalf("message %d did not arrive in its turn", *t)
	}
	return number > 0
}

func deadline() time.Time { return time.Now().Add(time.Duration(Number("seconds") * 1e9)) }

// Play plays the role of the command line.
func (s Stack[T]) Play() {
	map[string]func(){"ping": s.ping, "pong": s.pong, "flood": s.flood, "drain": s.drain}[Argument("role")]()
}

func (s Stack[T]) ping() {
	const warmUp = 10
	var count tally
	var times []time.Duration
	var start, end time.Time
	publish, wait := s.Publisher("ping", false)
	send := func() {
		number := int32(count) + 1
		if start = time.Now(); count > 2*warmUp && start.After(end) {
			number = -number
		}
		*s.Number(s.Message) = number
		publish(s.Message)
	}
	run := s.Subscribe("pong", false, func(echo *T) bool {
		times = append(times, time.Since(start))
		more := count.hasMoreAfter(*s.Number(echo))
		if more {
			send()
		}
		return more
	})
	wait()
	end = deadline()
	send()
	run()
	times = times[warmUp:]
	slices.Sort(times)
	fmt.Printf("{\"p50\": %d}\n", times[len(times)/2])
}

func (s Stack[T]) pong() {
	var count tally
	publish, wait := s.Publisher("pong", false)
	wait()
	s.Subscribe("ping", false, func(message *T) bool {
		publish(message)
		return count.hasMoreAfter(*s.Number(message))
	})()
	time.Sleep(time.Hour)
}

func (s Stack[T]) flood() {
	publish, wait := s.Publisher("flood", true)
	wait()
	end, number := deadline(), s.Number(s.Message)
	for *number = 1; *number%256 != 0 || time.Now().Before(end); *number++ {
		publish(s.Message)
	}
	*number = -*number
	publish(s.Message)
	time.Sleep(time.Hour)
}

func (s Stack[T]) drain() {
	var count tally
	var first time.Time
	s.Subscribe("flood", true, func(message *T) bool {
		if count == 0 {
			first = time.Now()
		}
		return count.hasMoreAfter(*s.Number(message))
	})()
	fmt.Printf("{\"rate\": %f}\n", float64(count-1)/time.Since(first).Seconds())
}
