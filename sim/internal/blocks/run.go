package blocks

import (
	"context"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/tableodds/tableodds/sim/internal/engine"
	"github.com/tableodds/tableodds/sim/internal/rng"
	"github.com/tableodds/tableodds/sim/internal/tally"
)

// A Run is cases to get through.
type Run struct {
	Cases, Workers int

	// Start makes case i ready. It returns no job if the case needs no trials.
	Start func(ctx context.Context, i int) (*Job, error)

	// Progress, if set, is called now and then from the goroutine that called Do.
	// Its cases count the finished part of those in hand too.
	Progress func(cases float64, finished int, trials int64)
}

// Do works through the cases. Its error is that of the first case, in order, that
// fails; or else the context's, if that left anything undone.
func (r Run) Do(ctx context.Context) error {
	s := &scheduler{Run: r, ctx: ctx, limit: r.Cases}
	s.changed.L = &s.mu
	var workers sync.WaitGroup
	for range r.Workers {
		workers.Go(s.work)
	}
	if r.Progress != nil {
		s.watch(&workers)
	}
	workers.Wait()
	if s.err == nil && s.finished < r.Cases {
		return ctx.Err()
	}
	return s.err
}

type scheduler struct {
	Run
	ctx context.Context

	mu       sync.Mutex // guards the rest, and the tasks' and seats' bookkeeping
	changed  sync.Cond  // a task has more blocks to claim, or is gone
	tasks    []*task
	started  int
	limit    int // cases from here on are not wanted: one before them has failed
	err      error
	finished int
	trials   int64
}

// A task is a case in hand.
type task struct {
	*Job   // nil while it is being made ready
	index  int
	ctx    context.Context
	cancel func()
	ledger ledger

	next, end int64   // the blocks still to claim
	batch     int64   // how many to claim at once
	playing   []*seat // with a batch in hand
	closing   bool
	played    int64 // trials
	err       error
	errBlock  int64
}

func (t *task) hasBlocks() bool {
	return t.Job != nil && t.next < t.end && t.err == nil && t.ctx.Err() == nil
}

func (t *task) isIdle() bool { return t.Job != nil && len(t.playing) == 0 && !t.closing }

// A seat is a worker's place at a task.
type seat struct {
	task       *task
	ctx        context.Context
	cancel     func()
	first, end int64 // its batch

	player engine.Player
	counts *tally.Tally
	joint  *tally.Joint // nil if there are no figures
	_      [64]byte     // the stream changes at every draw, so it has a cache line to itself
	stream rng.Stream
	_      [64]byte
}

func (s *scheduler) watch(workers *sync.WaitGroup) {
	done := make(chan struct{})
	go func() { workers.Wait(); close(done) }()
	ticker := time.NewTicker(100 * time.Millisecond)
	defer ticker.Stop()
	for running := true; running; {
		select {
		case <-ticker.C:
		case <-done:
			running = false
		}
		s.mu.Lock()
		cases, finished, trials := float64(s.finished), s.finished, s.trials
		for _, t := range s.tasks {
			if t.Job != nil && t.Expected > 0 {
				cases += min(1, float64(t.played)/float64(t.Expected))
			}
		}
		s.mu.Unlock()
		s.Progress(cases, finished, trials)
	}
}

func (s *scheduler) work() {
	s.mu.Lock()
	defer s.mu.Unlock()
	var mine *seat
	for {
		switch {
		case mine != nil && mine.task.hasBlocks():
			s.play(mine)
		case mine != nil && mine.task.isIdle():
			s.close(mine.task)
		case s.started < s.limit && s.ctx.Err() == nil:
			mine = nil // lets go of the last plan before the next is built
			mine = s.start()
		case len(s.tasks) == 0:
			return
		default:
			if i := slices.IndexFunc(s.tasks, (*task).hasBlocks); i >= 0 {
				mine = newSeat(s.tasks[i])
			} else {
				s.changed.Wait()
			}
		}
	}
}

func newSeat(t *task) *seat {
	ctx, cancel := context.WithCancel(t.ctx)
	return &seat{task: t, ctx: ctx, cancel: cancel}
}

// unlocked does slow work outside the lock. A bug in an engine ends the run with an
// error, rather than the whole process, which may be a server with unsaved work.
func (s *scheduler) unlocked(work func() error) (err error) {
	s.mu.Unlock()
	defer s.mu.Lock()
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error, not a fault in the rules; please report it: %v\n%s", cause, debug.Stack())
		}
	}()
	return work()
}

func (s *scheduler) start() *seat {
	t := &task{index: s.started, batch: 1}
	t.ctx, t.cancel = context.WithCancel(s.ctx)
	s.started++
	s.tasks = append(s.tasks, t)
	var job *Job
	err := s.unlocked(func() (err error) {
		if job, err = s.Start(t.ctx, t.index); job != nil {
			t.ledger.spans = []*span{{job.First, job.First, job.NewTally()}}
		}
		return err
	})
	if job == nil || err != nil {
		s.retire(t, err)
		return nil
	}
	t.Job, t.next, t.end = job, job.First, job.End
	s.changed.Broadcast()
	return newSeat(t)
}

// close extends or finishes a task on which nobody is playing.
func (s *scheduler) close(t *task) {
	t.closing = true
	counted, end, cause := t.ledger.spans[0], t.end, t.err
	if cause == nil && counted.end < end {
		cause = t.ctx.Err()
	}
	err := s.unlocked(func() error {
		if cause == nil && t.Extend != nil {
			if end = t.Extend(counted.counts, end); end > counted.end {
				return nil
			}
		}
		return t.Finish(counted.counts, t.Trials(counted.first, counted.end), cause)
	})
	if end > t.end {
		t.end, t.closing = end, false
		s.changed.Broadcast()
		return
	}
	s.retire(t, err)
}

func (s *scheduler) retire(t *task, err error) {
	switch {
	case err == nil:
		s.finished++
	case err != t.ctx.Err() && t.index < s.limit:
		s.err, s.limit = err, t.index
		for _, later := range s.tasks {
			if later.index > t.index {
				later.cancel()
			}
		}
	}
	t.cancel()
	s.tasks = slices.DeleteFunc(s.tasks, func(other *task) bool { return other == t })
	s.changed.Broadcast()
}

// play claims a batch and plays it.
func (s *scheduler) play(mine *seat) {
	t := mine.task
	blocks := min(t.batch, t.end-t.next)
	if s.started >= s.limit && s.Workers > 1 { // so that the workers end together
		blocks = min(blocks, 1+(t.end-t.next)/int64(2*s.Workers))
	}
	mine.first, mine.end = t.next, t.next+blocks
	t.next = mine.end
	t.playing = append(t.playing, mine)

	var batch int64
	err := s.unlocked(func() (err error) {
		batch, err = mine.play()
		return err
	})

	t.playing = slices.DeleteFunc(t.playing, func(other *seat) bool { return other == mine })
	switch {
	case err == nil:
		trials := t.Trials(mine.first, mine.end)
		t.batch, t.played, s.trials = batch, t.played+trials, s.trials+trials
	case err != mine.ctx.Err() && (t.err == nil || mine.first < t.errBlock):
		t.err, t.errBlock = err, mine.first
		for _, other := range t.playing {
			if other.first > mine.first {
				other.cancel()
			}
		}
	}
}

// play plays and counts the seat's batch, and returns how many blocks the next should have.
func (s *seat) play() (int64, error) {
	t := s.task
	if s.player == nil {
		s.player, s.counts = t.Plan.NewPlayer(), t.NewTally()
		if t.NewReader != nil {
			s.joint = tally.NewJoint(s.counts, t.NewReader(s.ctx))
		}
	}
	var sink engine.Sink = s.counts
	if s.joint != nil {
		sink = s.joint
	}
	began := time.Now()
	for block := s.first; block < s.end; block++ {
		if err := s.ctx.Err(); err != nil {
			return 0, err
		}
		s.stream = rng.ForBlock(t.Seed, t.Program, block)
		if err := s.player.Play(s.ctx, &s.stream, t.Trials(block, block+1), sink); err != nil {
			return 0, err
		}
	}
	playing := time.Since(began)
	if err := s.commit(); err != nil {
		return 0, err
	}
	return nextBatch(s.end-s.first, playing, time.Since(began)-playing), nil
}

func (s *seat) commit() error {
	if s.joint != nil {
		if err := s.joint.Flush(); err != nil {
			return err
		}
	}
	layout := s.counts.Layout // once the ledger has the tally, it is not ours to read
	kept, err := s.task.ledger.add(span{s.first, s.end, s.counts})
	if kept {
		s.counts = s.task.NewTally()
		if s.joint != nil {
			s.joint.Retarget(s.counts, layout)
		}
	}
	return err
}

// nextBatch aims for batches that take far longer to play than to add up, yet lose little to an interrupt.
func nextBatch(blocks int64, playing, adding time.Duration) int64 {
	const shortest, longest, fastestGrowth = 2 * time.Millisecond, 200 * time.Millisecond, 8
	aim := min(max(shortest, 50*adding), longest)
	return max(1, int64(float64(blocks)*min(fastestGrowth, float64(aim)/float64(playing+1))))
}
