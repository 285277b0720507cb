package jobs

import (
	"context"
	"errors"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

var roomy = Limits{Running: 2, Waiting: 3, Time: time.Minute, Memory: 1 << 40}

func endless(ctx context.Context) (int, error) {
	<-ctx.Done()
	return 0, ctx.Err()
}

func start(ctx context.Context, p *Pool, lane string, work func(context.Context) (int, error)) <-chan error {
	ended := make(chan error, 1)
	go func() {
		_, err := Do(ctx, p, lane, work)
		ended <- err
	}()
	synctest.Wait()
	return ended
}

func TestPlacesAndQueueAreBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := NewPool(roomy)
		var started atomic.Int32
		for range roomy.Running + roomy.Waiting {
			start(t.Context(), p, "", func(ctx context.Context) (int, error) {
				started.Add(1)
				return endless(ctx)
			})
		}
		if err := <-start(t.Context(), p, "", endless); !errors.Is(err, ErrBusy) {
			t.Errorf("a job beyond the queue: %v", err)
		}
		if n := started.Load(); n != 2 {
			t.Errorf("%d jobs ran at once", n)
		}
	})
}

func TestNewerJobReplacesOlderInItsLaneOnly(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := NewPool(roomy)
		other := start(t.Context(), p, "other", endless)
		older := start(t.Context(), p, "tab", endless)
		for range 50 {
			newer := start(t.Context(), p, "tab", endless)
			if err := <-older; !errors.Is(err, ErrReplaced) {
				t.Fatalf("the older job ended with %v", err)
			}
			older = newer
		}
		if got, err := Do(t.Context(), p, "tab", func(context.Context) (int, error) { return 7, nil }); got != 7 || err != nil {
			t.Errorf("the last job gave %d, %v", got, err)
		}
		if len(other) > 0 {
			t.Errorf("the other lane's job ended: %v", <-other)
		}
	})
}

func TestJobThatIgnoresItsTimeKeepsItsPlace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := NewPool(Limits{Running: 1, Time: 5 * time.Second, Memory: roomy.Memory})
		release := make(chan int)
		if err := <-start(t.Context(), p, "", func(context.Context) (int, error) { return <-release, nil }); !errors.Is(err, ErrTime) {
			t.Errorf("an overdue job: %v", err)
		}
		if err := <-start(t.Context(), p, "", endless); !errors.Is(err, ErrBusy) {
			t.Errorf("while it is still at work: %v", err)
		}
		close(release)
		if err := <-start(t.Context(), p, "", func(context.Context) (int, error) { return 0, nil }); err != nil {
			t.Errorf("once it has ended: %v", err)
		}
	})
}

func TestMemoryLimit(t *testing.T) {
	runtime.GC()
	limits := roomy
	limits.Memory = heapBytes() + 16<<20
	p := NewPool(limits)
	hold := func(size int, wait time.Duration) error {
		_, err := Do(t.Context(), p, "", func(ctx context.Context) (int, error) {
			held := make([]byte, size)
			defer runtime.KeepAlive(held)
			select {
			case <-ctx.Done():
			case <-time.After(wait):
			}
			return 0, nil
		})
		return err
	}
	if err := hold(8<<20, 100*time.Millisecond); err != nil {
		t.Errorf("under the limit: %v", err)
	}
	if err := hold(32<<20, time.Hour); !errors.Is(err, ErrMemory) {
		t.Errorf("over the limit: %v", err)
	}
}

func TestPanicIsAnError(t *testing.T) {
	_, err := Do(t.Context(), NewPool(roomy), "", func(context.Context) (int, error) { panic("slip") })
	if err == nil || !strings.Contains(err.Error(), "slip") {
		t.Errorf("got %v", err)
	}
}
