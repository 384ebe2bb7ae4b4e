package cdr_test

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"rozen/cdr"
	"rozen/msgs/action_msgs"
	"rozen/msgs/diagnostic_msgs"
	"rozen/msgs/geometry_msgs"
	"rozen/msgs/nav_msgs"
	"rozen/msgs/rcl_interfaces"
	"rozen/msgs/rosgraph_msgs"
	"rozen/msgs/sensor_msgs"
	"rozen/msgs/std_msgs"
	"rozen/msgs/test_msgs"
	"rozen/msgs/tf2_msgs"
	"rozen/msgs/trajectory_msgs"
	"rozen/msgs/visualization_msgs"
)

var captured = []cdr.Message{
	&action_msgs.GoalStatusArray{}, &diagnostic_msgs.DiagnosticArray{},
	&geometry_msgs.PolygonStamped{}, &geometry_msgs.Pose{}, &geometry_msgs.PoseStamped{},
	&geometry_msgs.PoseWithCovarianceStamped{}, &geometry_msgs.Quaternion{},
	&geometry_msgs.TransformStamped{}, &geometry_msgs.Twist{}, &geometry_msgs.TwistStamped{},
	&nav_msgs.OccupancyGrid{}, &nav_msgs.Odometry{}, &rcl_interfaces.Log{}, &rosgraph_msgs.Clock{},
	&sensor_msgs.CameraInfo{}, &sensor_msgs.CompressedImage{}, &sensor_msgs.Image{},
	&sensor_msgs.Imu{}, &sensor_msgs.JointState{}, &sensor_msgs.LaserScan{},
	&sensor_msgs.NavSatFix{}, &sensor_msgs.PointCloud2{}, &sensor_msgs.Range{}, &std_msgs.Bool{},
	&std_msgs.Empty{}, &std_msgs.Float32{}, &std_msgs.Float64{}, &std_msgs.Float64MultiArray{},
	&std_msgs.Header{}, &std_msgs.Int32{}, &std_msgs.Int64{}, &std_msgs.String{},
	&std_msgs.UInt8MultiArray{}, &test_msgs.Arrays{}, &test_msgs.BasicTypes{},
	&test_msgs.BoundedPlainSequences{}, &test_msgs.BoundedSequences{}, &test_msgs.Builtins{},
	&test_msgs.Constants{}, &test_msgs.Defaults{}, &test_msgs.Empty{}, &test_msgs.MultiNested{},
	&test_msgs.Nested{}, &test_msgs.Strings{}, &test_msgs.UnboundedSequences{},
	&test_msgs.WStrings{}, &tf2_msgs.TFMessage{}, &trajectory_msgs.JointTrajectory{},
	&visualization_msgs.Marker{},
}

type capture struct {
	Type, Case, Payload string
	Padding             [][2]int
	Values              json.RawMessage
}

// eachCapture gives what rclcpp sent, and a message of that type that has held other values.
func eachCapture(t *testing.T, test func(*testing.T, capture, []byte, cdr.Message)) {
	lines, err := os.ReadFile("../../../tests/vectors/messages.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(lines) {
		var row capture
		if err := json.Unmarshal(line, &row); err != nil {
			t.Fatal(err)
		}
		payload, _ := hex.DecodeString(row.Payload)
		message := captured[slices.IndexFunc(captured, func(m cdr.Message) bool { return m.ROSType().Name == row.Type })]
		t.Run(row.Type+" "+row.Case, func(t *testing.T) { test(t, row, payload, message) })
	}
}

// leaves lists the numbers and strings in order.
func leaves(value reflect.Value) (all []string) {
	switch value.Kind() {
	case reflect.Struct:
		for i := range value.NumField() {
			all = append(all, leaves(value.Field(i))...)
		}
	case reflect.Slice, reflect.Array:
		for i := range value.Len() {
			all = append(all, leaves(value.Index(i))...)
		}
	case reflect.Float32, reflect.Float64:
		all = []string{fmt.Sprint(value.Float())}
	default:
		all = []string{fmt.Sprint(value)}
	}
	return all
}

func leavesOfJSON(text []byte) (all []string) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	for token, err := decoder.Token(); err != io.EOF; token, err = decoder.Token() {
		_, isBracket := token.(json.Delim)
		if isKey := bytes.HasPrefix(text[decoder.InputOffset():], []byte(":")); isBracket || isKey {
			continue
		}
		leaf := fmt.Sprint(token)
		_, isNumber := token.(json.Number)
		if isNumber && strings.ContainsAny(leaf, ".e") || slices.Contains([]string{"inf", "-inf", "nan"}, leaf) {
			number, _ := strconv.ParseFloat(leaf, 64)
			leaf = fmt.Sprint(number)
		}
		all = append(all, leaf)
	}
	return all
}

func TestWhatRclcppSentIsReadInAnyPiecesAndWrittenAgain(t *testing.T) {
	eachCapture(t, func(t *testing.T, row capture, payload []byte, message cdr.Message) {
		for _, size := range []int{len(payload), 1, 7} {
			if err := cdr.DecodePieces(slices.Collect(slices.Chunk(payload, size)), message); err != nil {
				t.Fatal(err)
			}
			if got, want := leaves(reflect.ValueOf(message).Elem()), leavesOfJSON(row.Values); !slices.Equal(got, want) {
				t.Fatalf("got %q, want %q", got, want)
			}
		}
		for _, padding := range row.Padding {
			clear(payload[padding[0]:][:padding[1]])
		}
		if written, err := cdr.Append([]byte("odd"), message); err != nil || !bytes.Equal(written[3:], payload) {
			t.Fatalf("wrote %x, %v", written, err)
		}
	})
}

func TestDamagedPayloadsAreRefusedOrRead(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	eachCapture(t, func(t *testing.T, _ capture, payload []byte, message cdr.Message) {
		for size := range min(len(payload)-3, 300) {
			if err := cdr.Decode(payload[:size], message); !errors.Is(err, cdr.ErrBadPayload) {
				t.Fatalf("cut at %d: %v", size, err)
			}
		}
		for range 100 {
			damaged := bytes.Clone(payload)
			damaged[random.IntN(len(damaged))] = byte(random.Uint32())
			err := cdr.DecodePieces(slices.Collect(slices.Chunk(damaged, 1+random.IntN(len(damaged)))), message)
			if (err == nil) != (cdr.Decode(damaged, message) == nil) {
				t.Fatalf("pieces change whether %x is read", damaged)
			}
		}
	})
}

func TestBigEndian(t *testing.T) {
	payload, _ := hex.DecodeString("00000000" + "00000001" + "00000002" + "00000002" + "6100")
	var header std_msgs.Header
	if err := cdr.Decode(payload, &header); err != nil || fmt.Sprint(header) != "{{1 2} a}" {
		t.Fatal(header, err)
	}
}

func TestLargeArraysAreLentInPlace(t *testing.T) {
	scan := sensor_msgs.LaserScan{Ranges: make([]float32, 10_001), Intensities: []float32{1}}
	image := sensor_msgs.PointCloud2{Data: make([]byte, 100_001), IsDense: true}
	for _, message := range []cdr.Message{&scan, &image} {
		whole, _ := cdr.Append(nil, message)
		_ = cdr.Lend(message, func(pieces [][]byte) error {
			if len(pieces) != 3 || !bytes.Equal(slices.Concat(pieces...), whole) {
				t.Errorf("%d pieces, or other bytes", len(pieces))
			}
			return nil
		})
	}
}

func TestDefaultsAndBounds(t *testing.T) {
	if w := cdr.New[geometry_msgs.PoseStamped]().Pose.Orientation.W; w != 1 {
		t.Error(w)
	}
	long := test_msgs.BoundedSequences{BoolValues: make([]bool, 4)}
	if _, err := cdr.Append(nil, &long); !errors.Is(err, cdr.ErrBadValue) || !strings.Contains(err.Error(), "bool_values") {
		t.Error(err)
	}
}
