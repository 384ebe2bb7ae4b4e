package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"reflect"
	"strconv"
	"strings"
	"time"

	"peers/roles"
	"rozen"
	"rozen/cdr"
	"rozen/msgs/builtin_interfaces"
	examples "rozen/msgs/example_interfaces"
	"rozen/msgs/sensor_msgs"
	"rozen/msgs/std_msgs"
)

var interopRoles = map[string]func(*rozen.Node){
	"talk": onTopic, "listen": onTopic, "add_server": addServer, "add_client": addClient,
	"fibonacci_server": fibonacciServer, "fibonacci_client": fibonacciClient,
}

func integer(name string) int64 { return roles.Must(strconv.ParseInt(roles.Argument(name), 10, 64)) }

func idle(after string) {
	fmt.Println(after)
	time.Sleep(time.Hour)
}

func header(number int32) std_msgs.Header {
	return std_msgs.Header{Stamp: builtin_interfaces.Time{Sec: number, Nanosec: 999_999_999}, FrameId: "base"}
}

func onTopic(node *rozen.Node) {
	switch roles.Argument("kind") {
	case "string":
		talkOrListen(node, func(number int32) std_msgs.String { return std_msgs.String{Data: fmt.Sprint("Hello World: ", number)} })
	case "joints":
		talkOrListen(node, func(number int32) sensor_msgs.JointState {
			return sensor_msgs.JointState{
				Header: header(number), Name: []string{"shoulder", "", "Ellbogengelenk über"},
				Position: []float64{0.5 * float64(number), -1e-300, 0.1}, Effort: []float64{-2.25 * float64(number)},
			}
		})
	default:
		talkOrListen(node, func(number int32) sensor_msgs.Image {
			pixels := make([]byte, 480*640*3)
			for at := range pixels {
				pixels[at] = byte((at + int(number)) % 251)
			}
			return sensor_msgs.Image{Header: header(number), Height: 480, Width: 640, Encoding: "rgb8", Step: 3 * 640, Data: pixels}
		})
	}
}

func talkOrListen[T any, P cdr.Pointer[T]](node *rozen.Node, sample func(int32) T) {
	qos := map[string]rozen.QoS{"all": {KeepAll: true}, "latched": {Depth: 3, TransientLocal: true}}
	topic, options := roles.Argument("topic"), &rozen.TopicOptions{QoS: qos[roles.Argument("delivery")]}
	if roles.Argument("group") == "off" {
		options.BufferGroup = rozen.BufferGroupOff
	}
	if roles.Argument("role") == "talk" {
		out := roles.Must(node.Publisher[T, P](topic, options))
		fmt.Println("ready")
		roles.Check(out.WaitForSubscribers(ctx, int(integer("subscribers"))))
		for number := range int32(integer("count")) {
			roles.Check(out.Publish(new(sample(number + 1))))
			time.Sleep(20 * time.Millisecond)
		}
		idle("sent")
	}
	in := roles.Must(node.Subscribe[T, P](topic, options))
	fmt.Println("ready")
	for number := integer("first"); number <= integer("last"); number++ {
		if !reflect.DeepEqual(*roles.Must(in.Receive(ctx)), sample(int32(number))) {
			log.Fatalf("what arrived is not sample %d", number)
		}
	}
	idle("heard")
}

func addServer(node *rozen.Node) {
	roles.Must(node.Serve("add_two_ints", examples.AddTwoInts, func(_ context.Context, request *examples.AddTwoInts_Request) (*examples.AddTwoInts_Response, error) {
		return &examples.AddTwoInts_Response{Sum: request.A + request.B}, nil
	}))
	idle("ready")
}

func addClient(node *rozen.Node) {
	client := roles.Must(node.Client("add_two_ints", examples.AddTwoInts, nil))
	roles.Check(client.WaitForServer(ctx))
	fmt.Println("sum", roles.Must(client.Call(ctx, &examples.AddTwoInts_Request{A: integer("a"), B: integer("b")})).Sum)
}

func fibonacciServer(node *rozen.Node) {
	execute := func(ctx context.Context, task *rozen.Task[examples.Fibonacci_Goal, examples.Fibonacci_Feedback]) (*examples.Fibonacci_Result, error) {
		numbers := []int32{0, 1}
		for at := 2; at <= int(task.Goal.Order); at++ {
			numbers = append(numbers, numbers[at-1]+numbers[at-2])
		}
		for task.Goal.Order == 0 && ctx.Err() == nil {
			roles.Check(task.Feedback(&examples.Fibonacci_Feedback{Sequence: numbers}))
			time.Sleep(20 * time.Millisecond)
		}
		if task.Goal.Order <= 0 {
			return &examples.Fibonacci_Result{Sequence: numbers}, errors.New("it did not finish")
		}
		return &examples.Fibonacci_Result{Sequence: numbers}, nil
	}
	roles.Must(node.ServeAction("fibonacci", examples.Fibonacci, execute, &rozen.Judges[examples.Fibonacci_Goal]{
		AcceptGoal: func(goal *examples.Fibonacci_Goal) bool { return goal.Order <= 46 },
	}))
	idle("ready")
}

func fibonacciClient(node *rozen.Node) {
	words := func(numbers []int32) string { return strings.Trim(fmt.Sprint(numbers), "[]") }
	client := roles.Must(node.ActionClient("fibonacci", examples.Fibonacci, nil))
	roles.Check(client.WaitForServer(ctx))
	goal, err := client.Send(ctx, &examples.Fibonacci_Goal{Order: int32(integer("order"))})
	if errors.Is(err, rozen.ErrRefused) {
		fmt.Println("rejected")
		return
	}
	roles.Check(err)
	if integer("order") == 0 {
		fmt.Println("feedback", words((<-goal.Feedback).Sequence))
		roles.Check(goal.Cancel(ctx))
		fmt.Println("canceling 1")
	}
	status, result, err := goal.Result(ctx)
	roles.Check(err)
	fmt.Println("status", int(status), "result", words(result.Sequence))
}
