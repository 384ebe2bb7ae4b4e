package rozen

// #include "native.h"
// void rozenOnEvent(void*, rozen_event*);
import "C"

import "time"

// QoS is ROS's quality of service. Its zero is the default: reliable, volatile, and the last 10.
type QoS struct {
	Depth                     int
	KeepAll                   bool
	BestEffort                bool
	TransientLocal            bool
	Deadline, Lifespan, Lease time.Duration
	// With ManualLiveliness, only publishing renews the Lease.
	ManualLiveliness bool
}

func (q QoS) native() C.rozen_qos {
	return C.rozen_qos{
		depth:             C.size_t(max(q.Depth, 0)),
		deadline:          C.int64_t(q.Deadline),
		lifespan:          C.int64_t(q.Lifespan),
		lease:             C.int64_t(q.Lease),
		keep_all:          C.bool(q.KeepAll),
		best_effort:       C.bool(q.BestEffort),
		transient_local:   C.bool(q.TransientLocal),
		manual_liveliness: C.bool(q.ManualLiveliness),
	}
}

// BufferGroup is whether to join the group to which a Lyrical publisher sends images and the like.
type BufferGroup int

const (
	// BufferGroupAuto joins if the type has a uint8[] at any depth, or no known layout.
	BufferGroupAuto BufferGroup = iota
	BufferGroupCPU
	BufferGroupOff
)

// EventKind is that of an Event.
type EventKind int

const (
	Matched EventKind = iota
	IncompatibleType
	IncompatibleQoS
	MessageLost
	DeadlineMissed
	Liveliness
)

// Event is news of a topic's other ends.
type Event struct {
	Kind EventKind
	// Count is how many are matched or alive now; for other kinds, the total so far.
	Count, Change int64
	Detail        string
}

// TopicOptions are those of a publisher or a subscription.
type TopicOptions struct {
	QoS     QoS
	OnEvent func(Event)
	// These are for a subscription alone.
	BufferGroup BufferGroup
	IgnoreLocal bool
}

func (o *TopicOptions) native() *C.rozen_topic_options {
	o = orDefaults(o)
	options := &C.rozen_topic_options{
		qos:          o.QoS.native(),
		buffer_group: C.rozen_buffer_group(o.BufferGroup),
		ignore_local: C.bool(o.IgnoreLocal),
	}
	if tell := o.OnEvent; tell != nil {
		options.on_event = (*[0]byte)(C.rozenOnEvent)
		options.user = (&callbacks{onEvent: func(e *C.rozen_event) {
			tell(Event{EventKind(e.kind), int64(e.count), int64(e.change), C.GoString(e.detail)})
		}}).user()
	}
	return options
}
