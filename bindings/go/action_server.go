package rozen

// #include "native.h"
// bool rozenOnGoal(void*, rozen_payload*);
// void rozenOnAccepted(void*, rozen_task*);
// bool rozenOnCancel(void*, uint8_t*);
import "C"

import (
	"context"
	"sync"
	"unsafe"

	"rozen/cdr"
)

// Task is a goal that a server has accepted.
type Task[Goal, Feedback any] struct {
	ID       GoalID
	Goal     *Goal
	object   *object
	feedback codec[Feedback]
}

func (t *Task[Goal, Feedback]) native() *C.rozen_task { return (*C.rozen_task)(t.object.pointer) }

// Feedback tells the goal's followers how it goes.
func (t *Task[Goal, Feedback]) Feedback(feedback *Feedback) error {
	encoded, err := t.feedback.encode(feedback)
	if err != nil {
		return err
	}
	data, size := dataOf(encoded)
	return t.object.check(C.rozen_task_feedback(t.native(), data, size))
}

func (t *Task[Goal, Feedback]) wait(timeout C.int64_t) Status {
	var status C.rozen_goal_status
	_ = t.object.check(C.rozen_task_wait(t.native(), timeout, &status))
	return Status(status)
}

// Judges decide on goals and cancels. Without one, all are accepted.
type Judges[Goal any] struct {
	AcceptGoal   func(*Goal) bool
	AcceptCancel func(GoalID) bool
}

// ServeAction runs execute for each goal, on a goroutine of its own. Its context ends when a cancel
// is accepted or the server closes, and the work must then stop.
//
// With no error the goal succeeds. With one it is canceled if a cancel was accepted, and else
// aborted, as it is by a panic. The result goes along either way; nil has its defaults.
func (n *Node) ServeAction[Goal, Result, Feedback any, G cdr.Pointer[Goal], R cdr.Pointer[Result], F cdr.Pointer[Feedback]](
	name string, action cdr.Action[Goal, Result, Feedback],
	execute func(context.Context, *Task[Goal, Feedback]) (*Result, error), judges *Judges[Goal],
) (*Handle, error) {
	t, err := parseType(action.Type)
	if err != nil {
		return nil, err
	}
	judge := *orDefaults(judges)
	goals := codecOf[Goal, G]()
	var running sync.WaitGroup
	user := (&callbacks{
		onGoal: func(payload *C.rozen_payload) (accepted bool) {
			_ = n.guarded(name, func() error {
				goal, err := goals.decode(payload)
				if err != nil {
					n.Logf(LevelWarn, "rejected a goal of %s: %v", name, err)
				}
				accepted = err == nil && (judge.AcceptGoal == nil || judge.AcceptGoal(goal))
				return nil
			})
			return accepted
		},
		onCancel: func(id GoalID) (accepted bool) {
			_ = n.guarded(name, func() error {
				accepted = judge.AcceptCancel == nil || judge.AcceptCancel(id)
				return nil
			})
			return accepted
		},
		onAccepted: func(native *C.rozen_task) {
			goal, _ := goals.decode(&native.goal) // onGoal has done so too.
			task := &Task[Goal, Feedback]{idOf(&native.id), goal, own(native), codecOf[Feedback, F]()}
			running.Go(func() { carryOut(n, name, task, execute, codecOf[Result, R]()) })
		},
	}).user()
	handlers := C.rozen_action_handlers{
		on_accepted: (*[0]byte)(C.rozenOnAccepted),
		on_goal:     (*[0]byte)(C.rozenOnGoal),
		on_cancel:   (*[0]byte)(C.rozenOnCancel),
		user:        user,
	}
	opened, err := open(n, name, t, func(name *C.char, t *C.rozen_type, made **C.rozen_handle) *C.rozen_error {
		return C.rozen_action_server_open(n.native(), name, t, &handlers, made)
	})
	if err != nil {
		return nil, err
	}
	return adopt(n.Handle, opened, func() <-chan struct{} {
		C.rozen_close(unsafe.Pointer(opened))
		cleanedUp := make(chan struct{})
		go func() {
			defer close(cleanedUp)
			running.Wait()
		}()
		return cleanedUp
	}), nil
}

func carryOut[Goal, Result, Feedback any](n *Node, name string, task *Task[Goal, Feedback],
	execute func(context.Context, *Task[Goal, Feedback]) (*Result, error), results codec[Result],
) {
	ctx, stop := context.WithCancel(context.Background())
	go func() {
		defer stop()
		task.wait(C.ROZEN_FOREVER)
	}()
	status, encoded := Aborted, []byte(nil)
	// Deferred, so that the goal also ends with runtime.Goexit.
	defer func() {
		data, size := dataOf(encoded)
		if err := task.object.check(C.rozen_task_end(task.native(), C.rozen_goal_status(status), data, size)); err != nil {
			n.Logf(LevelError, "cannot end a goal of %s: %v", name, err)
			_ = task.object.check(C.rozen_task_end(task.native(), C.ROZEN_GOAL_ABORTED, nil, 0))
		}
	}()
	_ = n.guarded(name, func() error {
		result, failed := execute(ctx, task)
		payload, err := results.encode(result)
		switch encoded = payload; {
		case err != nil:
			n.Logf(LevelError, "aborted a goal of %s: %v", name, err)
		case failed == nil:
			status = Succeeded
		case task.wait(0) == Canceling:
			status = Canceled
		default:
			n.Logf(LevelWarn, "aborted a goal of %s: %v", name, failed)
		}
		return nil
	})
}
