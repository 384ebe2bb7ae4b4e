// Sends a Humble robot and a Jazzy robot the same Nav2 goal at once. Ctrl-C cancels both.
//
//	go generate ./fleet && go run ./fleet -humble HOST -jazzy HOST -x 1 -y 2
//
// The action's result differs between the two, so each gets code of its own. For your robots, point
// --interfaces at their nav2_msgs.
package main

//go:generate rozen gen --lang go --distro humble --interfaces interfaces/humble --out humble
//go:generate rozen gen --lang go --distro jazzy --interfaces interfaces/jazzy --out jazzy

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"sync"
	"syscall"

	humble "examples/fleet/humble/nav2_msgs"
	jazzy "examples/fleet/jazzy/nav2_msgs"
	"rozen"
	"rozen/cdr"
	"rozen/msgs/geometry_msgs"
)

func navigate[Goal, Result, Feedback any, G cdr.Pointer[Goal], R cdr.Pointer[Result], F cdr.Pointer[Feedback]](
	ctx context.Context, distro, router string, action cdr.Action[Goal, Result, Feedback], goal *Goal, distance func(*Feedback) float32,
) error {
	ros, err := rozen.Open(&rozen.Options{Connect: []string{router}, Distro: distro})
	if err != nil {
		return err
	}
	defer ros.Close()
	go func() {
		for connected := range ros.Connection(ctx) {
			log.Printf("%s: connected: %v", distro, connected)
		}
	}()
	node, err := ros.Node("fleet")
	if err != nil {
		return err
	}
	client, err := node.ActionClient[Goal, Result, Feedback, G, R, F]("navigate_to_pose", action, nil)
	if err != nil {
		return err
	}
	if err := client.WaitForServer(ctx); err != nil {
		return err
	}
	running, err := client.Send(ctx, goal)
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() { _ = running.Cancel(ctx) })()
	for feedback := range running.Feedback {
		log.Printf("%s: %.1f m to go", distro, distance(feedback))
	}
	status, result, err := running.Result(context.WithoutCancel(ctx))
	if err != nil {
		return fmt.Errorf("%s: goal %v: %w", distro, running.ID, err)
	}
	log.Printf("%s: %v %+v", distro, status, *result)
	if status != rozen.Succeeded {
		return fmt.Errorf("%s did not arrive", distro)
	}
	return nil
}

func main() {
	pose := *cdr.New[geometry_msgs.PoseStamped]()
	pose.Header.FrameId = "map"
	old := flag.String("humble", "", "the Humble robot's router")
	modern := flag.String("jazzy", "", "the Jazzy robot's router")
	flag.Float64Var(&pose.Pose.Position.X, "x", 0, "metres")
	flag.Float64Var(&pose.Pose.Position.Y, "y", 0, "metres")
	if flag.Parse(); flag.NFlag() != 4 {
		log.Fatal("give -humble, -jazzy, -x and -y")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()

	var robots sync.WaitGroup
	var failures [2]error
	robots.Go(func() {
		failures[0] = navigate(ctx, "humble", *old, humble.NavigateToPose, &humble.NavigateToPose_Goal{Pose: pose},
			func(feedback *humble.NavigateToPose_Feedback) float32 { return feedback.DistanceRemaining })
	})
	robots.Go(func() {
		failures[1] = navigate(ctx, "jazzy", *modern, jazzy.NavigateToPose, &jazzy.NavigateToPose_Goal{Pose: pose},
			func(feedback *jazzy.NavigateToPose_Feedback) float32 { return feedback.DistanceRemaining })
	})
	robots.Wait()
	if err := errors.Join(failures[:]...); err != nil {
		log.Fatal(err)
	}
}
