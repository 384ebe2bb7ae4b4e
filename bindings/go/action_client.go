package rozen

// #include "native.h"
// void rozenOnFeedback(void*, rozen_payload*);
import "C"

import (
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"sync/atomic"
	"unsafe"

	"rozen/cdr"
)

// GoalID names a goal across the network.
type GoalID [16]byte

func (id GoalID) String() string { return hex.EncodeToString(id[:]) }

// Status is a goal's.
type Status int

const (
	Unknown Status = iota
	Accepted
	Executing
	Canceling
	Succeeded
	Canceled
	Aborted
)

func (s Status) String() string {
	if s < Unknown || s > Aborted {
		s = Unknown
	}
	return [...]string{"UNKNOWN", "ACCEPTED", "EXECUTING", "CANCELING", "SUCCEEDED", "CANCELED", "ABORTED"}[s]
}

// ActionClient sends goals. Closing it cancels none.
type ActionClient[Goal, Result, Feedback any] struct {
	caller
	node     *Node
	name     string
	depth    int
	goals    codec[Goal]
	results  codec[Result]
	feedback codec[Feedback]
}

// ActionClient is used as node.ActionClient("navigate_to_pose", nav2_msgs.NavigateToPose, nil).
func (n *Node) ActionClient[Goal, Result, Feedback any, G cdr.Pointer[Goal], R cdr.Pointer[Result], F cdr.Pointer[Feedback]](
	name string, action cdr.Action[Goal, Result, Feedback], options *ClientOptions,
) (*ActionClient[Goal, Result, Feedback], error) {
	t, err := parseType(action.Type)
	if err != nil {
		return nil, err
	}
	opened, err := open(n, name, t, func(name *C.char, t *C.rozen_type, made **C.rozen_action_client) *C.rozen_error {
		return C.rozen_action_client_open(n.native(), name, t, options.native(), made)
	})
	if err != nil {
		return nil, err
	}
	isReady := func(reached *C.bool) *C.rozen_error { return C.rozen_wait_for_action(opened, 0, reached) }
	return &ActionClient[Goal, Result, Feedback]{
		caller{adopt(n.Handle, opened, nil), n.context, isReady}, n, name,
		cmp.Or(max(orDefaults(options).FeedbackQoS.Depth, 0), 10),
		codecOf[Goal, G](), codecOf[Result, R](), codecOf[Feedback, F](),
	}, nil
}

func (c *ActionClient[Goal, Result, Feedback]) native() *C.rozen_action_client {
	return (*C.rozen_action_client)(c.pointer)
}

// Send waits until the server has accepted the goal, and fails with ErrRefused if it rejects it.
// If ctx or the timeout ends that wait, the goal is canceled, since nobody could follow it.
func (c *ActionClient[Goal, Result, Feedback]) Send(ctx context.Context, goal *Goal) (*RunningGoal[Result, Feedback], error) {
	encoded, err := c.goals.encode(goal)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	data, size := dataOf(encoded)
	sent, err := c.follow(func(user C.rozen_user, made **C.rozen_goal) *C.rozen_error {
		return C.rozen_goal_send(c.native(), data, size, (*C.rozen_on_feedback)(C.rozenOnFeedback), user, made)
	})
	if err != nil {
		return nil, err
	}
	err = awaitReply(ctx, func(future **C.rozen_future) error {
		return sent.object.check(C.rozen_goal_accepted(sent.native(), future))
	}, func(reply *C.rozen_reply) error {
		if reply.code == 0 {
			return &failure{ErrRefused, fmt.Sprintf("the server of %s rejected the goal", c.name)}
		}
		return nil
	})
	if err == nil {
		return sent, nil
	}
	if ctx.Err() != nil || errors.Is(err, ErrTimeout) {
		var future *C.rozen_future
		_ = sent.object.check(C.rozen_goal_cancel(sent.native(), &future))
		C.rozen_free(unsafe.Pointer(future))
	}
	return nil, err
}

// Attach follows a goal that anyone sent.
func (c *ActionClient[Goal, Result, Feedback]) Attach(id GoalID) (*RunningGoal[Result, Feedback], error) {
	return c.follow(func(user C.rozen_user, made **C.rozen_goal) *C.rozen_error {
		return C.rozen_goal_attach(c.native(), (*C.uint8_t)(&id[0]), (*C.rozen_on_feedback)(C.rozenOnFeedback), user, made)
	})
}

// CancelAll asks the server to cancel every client's goals.
func (c *ActionClient[Goal, Result, Feedback]) CancelAll(ctx context.Context) error {
	return awaitCancel(ctx, c.name, func(future **C.rozen_future) error {
		return c.check(C.rozen_cancel_all(c.native(), future))
	})
}

func (c *ActionClient[Goal, Result, Feedback]) follow(start func(C.rozen_user, **C.rozen_goal) *C.rozen_error) (*RunningGoal[Result, Feedback], error) {
	newest, dropped := make(chan *Feedback, c.depth), new(atomic.Uint64)
	user := (&callbacks{release: func() { close(newest) }, onFeedback: func(payload *C.rozen_payload) {
		feedback, err := c.feedback.decode(payload)
		if err != nil {
			c.node.Logf(LevelWarn, "passed over feedback of %s: %v", c.name, err)
			return
		}
		if len(newest) == cap(newest) {
			select {
			case <-newest:
				dropped.Add(1)
			default:
			}
		}
		newest <- feedback
	}}).user()
	var followed *C.rozen_goal
	if err := c.check(start(user, &followed)); err != nil {
		return nil, err
	}
	return &RunningGoal[Result, Feedback]{idOf(&followed.id), newest, dropped, own(followed), c.name, c.results}, nil
}

// RunningGoal is a goal that a client follows. Only a cancel cancels it: not the end of a context,
// nor that of the program.
type RunningGoal[Result, Feedback any] struct {
	ID GoalID
	// Feedback holds the newest messages, as many as its QoS says. It is closed when the goal ends.
	Feedback <-chan *Feedback
	dropped  *atomic.Uint64
	object   *object
	action   string
	results  codec[Result]
}

func (g *RunningGoal[Result, Feedback]) native() *C.rozen_goal {
	return (*C.rozen_goal)(g.object.pointer)
}

// DroppedFeedback counts what was pushed out of the channel.
func (g *RunningGoal[Result, Feedback]) DroppedFeedback() uint64 { return g.dropped.Load() }

// Status is the latest that the server has told.
func (g *RunningGoal[Result, Feedback]) Status() Status {
	var status C.rozen_goal_status
	_ = g.object.check(C.rozen_goal_status_get(g.native(), &status))
	return Status(status)
}

// Result waits for the end. Canceled and Aborted are no errors; ErrServerLost and ErrUnknownGoal
// are.
func (g *RunningGoal[Result, Feedback]) Result(ctx context.Context) (status Status, result *Result, err error) {
	err = awaitReply(ctx, func(future **C.rozen_future) error {
		return g.object.check(C.rozen_goal_result(g.native(), future))
	}, func(reply *C.rozen_reply) (err error) {
		status = Status(reply.code)
		result, err = g.results.decode(&reply.payload)
		return err
	})
	return status, result, err
}

// Cancel waits for the server to agree, and is sent even if ctx has ended. Result tells how the
// goal ends. If it has ended already, that is no error.
func (g *RunningGoal[Result, Feedback]) Cancel(ctx context.Context) error {
	return awaitCancel(ctx, g.action, func(future **C.rozen_future) error {
		return g.object.check(C.rozen_goal_cancel(g.native(), future))
	})
}

func awaitCancel(ctx context.Context, action string, start func(**C.rozen_future) error) error {
	return awaitReply(ctx, start, func(reply *C.rozen_reply) error {
		switch reply.code {
		case C.ROZEN_CANCEL_ACCEPTED, C.ROZEN_CANCEL_ALREADY_ENDED:
			return nil
		case C.ROZEN_CANCEL_UNKNOWN_GOAL:
			return &failure{ErrUnknownGoal, fmt.Sprintf("the server of %s does not know the goal", action)}
		}
		return &failure{ErrRefused, fmt.Sprintf("the server of %s refused to cancel", action)}
	})
}
