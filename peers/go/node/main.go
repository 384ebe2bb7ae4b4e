// The roles of peers/common, and the codec benchmark, on rozen for Go.
package main

import (
	"bytes"
	"context"
	"strings"

	"peers/roles"
	"rozen"
	"rozen/cdr"
	"rozen/msgs/diagnostic_msgs"
	"rozen/msgs/nav_msgs"
	"rozen/msgs/sensor_msgs"
	"rozen/msgs/std_msgs"
	"rozen/msgs/tf2_msgs"
	"rozen/msgs/visualization_msgs"
)

// Unlike Background it can end, as the context of a real program can.
var ctx, stop = context.WithCancel(context.Background())

func main() {
	defer stop()
	roles.EndInTime()
	if roles.Argument("operation") != "" {
		timeCodec()
		return
	}
	role, kind := roles.Argument("role"), roles.Argument("kind")
	ros := roles.Must(rozen.Open(&rozen.Options{SharedMemory: roles.Argument("variant") == "shm"}))
	defer ros.Close()
	node := roles.Must(ros.Node("go_" + role))
	if play, found := interopRoles[role]; found {
		play(node)
	} else if size := int(roles.Number("bytes")); kind == "header" {
		header := &std_msgs.Header{FrameId: strings.Repeat("x", size-17)}
		stack(node, header, func(m *std_msgs.Header) *int32 { return &m.Stamp.Sec }).Play()
	} else {
		image := &sensor_msgs.Image{Encoding: "mono8", Data: bytes.Repeat([]byte{1}, size)}
		stack(node, image, func(m *sensor_msgs.Image) *int32 { return &m.Header.Stamp.Sec }).Play()
	}
}

func stack[T any, P cdr.Pointer[T]](node *rozen.Node, message *T, number func(*T) *int32) roles.Stack[T] {
	return roles.Stack[T]{
		Message: message,
		Number:  number,
		Publisher: func(topic string, keepAll bool) (func(*T), func()) {
			out := roles.Must(node.Publisher[T, P](topic, &rozen.TopicOptions{QoS: rozen.QoS{KeepAll: keepAll}}))
			return func(m *T) { roles.Check(out.Publish(m)) }, func() { roles.Check(out.WaitForSubscribers(ctx, 1)) }
		},
		Subscribe: func(topic string, keepAll bool, callback func(*T) bool) func() {
			in := roles.Must(node.Subscribe[T, P](topic, &rozen.TopicOptions{QoS: rozen.QoS{KeepAll: keepAll}}))
			return func() {
				for received, more := new(T), true; more; more = callback(received) {
					roles.Check(in.ReceiveInto(ctx, received, nil))
				}
			}
		},
	}
}

func timeCodec() {
	for _, message := range []cdr.Message{
		&std_msgs.String{}, &sensor_msgs.Imu{}, &sensor_msgs.JointState{}, &tf2_msgs.TFMessage{},
		&nav_msgs.Odometry{}, &sensor_msgs.LaserScan{}, &nav_msgs.Path{}, &visualization_msgs.MarkerArray{},
		&diagnostic_msgs.DiagnosticArray{}, &sensor_msgs.Image{}, &sensor_msgs.PointCloud2{},
	} {
		if message.ROSType().Name == roles.Argument("type") {
			var buffer []byte
			roles.TimeCodec(func(payload []byte) { roles.Check(cdr.Decode(payload, message)) }, func() []byte {
				buffer = roles.Must(cdr.Append(buffer[:0], message))
				return buffer
			})
		}
	}
}
