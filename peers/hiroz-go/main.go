// The speed roles and the codec benchmark on hiroz-go, which peers/build.py finds through HIROZ_GO.
package main

import (
	"bytes"
	"os"
	"strings"
	"time"

	"github.com/ZettaScaleLabs/hiroz/crates/hiroz-go/generated/diagnostic_msgs"
	"github.com/ZettaScaleLabs/hiroz/crates/hiroz-go/generated/nav_msgs"
	"github.com/ZettaScaleLabs/hiroz/crates/hiroz-go/generated/sensor_msgs"
	"github.com/ZettaScaleLabs/hiroz/crates/hiroz-go/generated/std_msgs"
	"github.com/ZettaScaleLabs/hiroz/crates/hiroz-go/generated/tf2_msgs"
	"github.com/ZettaScaleLabs/hiroz/crates/hiroz-go/generated/visualization_msgs"
	"github.com/ZettaScaleLabs/hiroz/crates/hiroz-go/hiroz"

	"peers/roles"
)

func main() {
	roles.EndInTime()
	if roles.Argument("operation") != "" {
		timeCodec()
		return
	}
	ros := roles.Must(hiroz.NewContext().DisableMulticastScouting().WithConnectEndpoints(os.Getenv("ZENOH_CONNECT")).Build())
	node := roles.Must(ros.CreateNode("hiroz_" + roles.Argument("role")).Build())
	if size := int(roles.Number("bytes")); roles.Argument("kind") == "header" {
		header := &std_msgs.Header{Frame_id: strings.Repeat("x", size-17)}
		stack(node, header, func(m *std_msgs.Header) *int32 { return &m.Stamp.Sec }).Play()
	} else {
		image := &sensor_msgs.Image{Encoding: "mono8", Data: bytes.Repeat([]byte{1}, size)}
		stack(node, image, func(m *sensor_msgs.Image) *int32 { return &m.Header.Stamp.Sec }).Play()
	}
	kept = append(kept, ros, node)
}

// Its handles close when they are collected.
var kept []any

func stack[T any, P interface {
	*T
	hiroz.Message
}](node *hiroz.Node, message *T, number func(*T) *int32) roles.Stack[T] {
	qos := map[bool]hiroz.QosProfile{false: hiroz.QosDefault(), true: hiroz.QosKeepAll()}
	return roles.Stack[T]{
		Message: message,
		Number:  number,
		Publisher: func(topic string, keepAll bool) (func(*T), func()) {
			out := roles.Must(node.CreatePublisher(topic).WithQoS(qos[keepAll]).Build(P(message)))
			// It cannot tell when it is matched.
			return func(m *T) { roles.Check(out.Publish(P(m))) }, func() {
				if topic != "pong" {
					time.Sleep(time.Second)
				}
			}
		},
		Subscribe: func(topic string, keepAll bool, callback func(*T) bool) func() {
			done, received := make(chan struct{}), new(T)
			kept = append(kept, roles.Must(node.CreateSubscriber(topic).WithQoS(qos[keepAll]).BuildWithCallback(P(message), func(payload []byte) {
				if roles.Check(P(received).DeserializeCDR(payload)); !callback(received) {
					close(done)
				}
			})))
			return func() { <-done }
		},
	}
}

func timeCodec() {
	wanted := strings.Replace(roles.Argument("type"), "/msg/", "::msg::dds_::", 1) + "_"
	for _, message := range []hiroz.Message{
		&std_msgs.String{}, &sensor_msgs.Imu{}, &sensor_msgs.JointState{}, &tf2_msgs.TFMessage{},
		&nav_msgs.Odometry{}, &sensor_msgs.LaserScan{}, &nav_msgs.Path{}, &visualization_msgs.MarkerArray{},
		&diagnostic_msgs.DiagnosticArray{}, &sensor_msgs.Image{}, &sensor_msgs.PointCloud2{},
	} {
		if message.TypeName() == wanted {
			roles.TimeCodec(func(payload []byte) { roles.Check(message.DeserializeCDR(payload)) },
				func() []byte { return roles.Must(message.SerializeCDR()) })
		}
	}
}
