// Package jobs bounds the work that the workbench does at once.
//
// A job waits for one of a few places, runs until its time is up, and is
// stopped if the process's memory passes a limit. Jobs in the same lane
// replace each other, so a flood of slider moves leaves only the last running.
package jobs

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/metrics"
	"sync"
	"time"
)

// Why a job was turned away or stopped.
var (
	ErrBusy     = errors.New("the workbench is busy with other work; try again in a moment")
	ErrReplaced = errors.New("a newer request took this one's place")
	ErrTime     = errors.New("this takes longer than the workbench allows")
	ErrMemory   = errors.New("this needs more memory than the workbench allows")
)

// Limits are the bounds of a Pool.
type Limits struct {
	Running int           // jobs at work
	Waiting int           // jobs in the queue behind them
	Time    time.Duration // for one job, its wait included
	Memory  uint64        // bytes of live heap in the whole process
}

// A Pool runs jobs within its limits.
type Pool struct {
	limits   Limits
	admitted chan struct{}
	running  chan struct{}

	mu    sync.Mutex
	lanes map[string]*job // the newest job of each lane
}

type job struct{ stop context.CancelCauseFunc }

// NewPool returns an idle pool.
func NewPool(limits Limits) *Pool {
	return &Pool{
		limits:   limits,
		admitted: make(chan struct{}, limits.Running+limits.Waiting),
		running:  make(chan struct{}, limits.Running),
		lanes:    map[string]*job{},
	}
}

// Do runs work when a place is free, after stopping the previous job in the
// lane; the lane "" replaces nothing. Do returns as soon as the job is stopped,
// but the place stays taken until work itself has returned.
func Do[T any](ctx context.Context, p *Pool, lane string, work func(context.Context) (T, error)) (T, error) {
	var none T
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	ctx, cancel := context.WithTimeoutCause(ctx, p.limits.Time, fmt.Errorf("%w (%g seconds)", ErrTime, p.limits.Time.Seconds()))
	defer cancel()
	defer p.enterLane(lane, &job{stop})()

	if err := p.takePlace(ctx); err != nil {
		return none, err
	}
	var result T
	done := make(chan error, 1)
	go func() {
		var err error
		defer func() {
			// A fault of ours must not take the designer's session down with it.
			if fault := recover(); fault != nil {
				err = fmt.Errorf("internal error: %v", fault)
			}
			<-p.running
			<-p.admitted
			done <- err
		}()
		result, err = work(ctx)
	}()

	watch := time.NewTicker(20 * time.Millisecond)
	defer watch.Stop()
	for {
		select {
		case err := <-done:
			if ctx.Err() != nil {
				return none, context.Cause(ctx)
			}
			return result, err
		case <-ctx.Done():
			return none, context.Cause(ctx)
		case <-watch.C:
			if p.overMemory() {
				stop(fmt.Errorf("%w (%d MB)", ErrMemory, p.limits.Memory>>20))
			}
		}
	}
}

// enterLane makes j the lane's only job, and returns the way out.
func (p *Pool) enterLane(lane string, j *job) (leave func()) {
	if lane == "" {
		return func() {}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if older := p.lanes[lane]; older != nil {
		older.stop(ErrReplaced)
	}
	p.lanes[lane] = j
	return func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.lanes[lane] == j {
			delete(p.lanes, lane)
		}
	}
}

// replacedJobsLeave is how long a full queue is given to empty: in a flood it is
// full of jobs that were just replaced, and the newest must not be turned away for them.
const replacedJobsLeave = time.Second

func (p *Pool) takePlace(ctx context.Context) error {
	select {
	case p.admitted <- struct{}{}:
	case <-time.After(replacedJobsLeave):
		return ErrBusy
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	select {
	case p.running <- struct{}{}:
		return nil
	case <-ctx.Done():
		<-p.admitted
		return context.Cause(ctx)
	}
}

// overMemory collects garbage before it says yes, so that a job is not blamed
// for what an earlier one left behind.
func (p *Pool) overMemory() bool {
	if heapBytes() <= p.limits.Memory {
		return false
	}
	runtime.GC()
	return heapBytes() > p.limits.Memory
}

func heapBytes() uint64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
