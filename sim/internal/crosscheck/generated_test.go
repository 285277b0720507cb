package crosscheck

import (
	"flag"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync/atomic"
	"testing"

	"github.com/tableodds/tableodds/rules/ir"
	"github.com/tableodds/tableodds/sim/internal/batch"
	"github.com/tableodds/tableodds/sim/internal/fast"
	"github.com/tableodds/tableodds/sim/internal/plain"
	"github.com/tableodds/tableodds/sim/internal/randomrule"
)

var (
	programs     = flag.Int("programs", 200, "how many generated programs to check")
	each         = flag.Int64("each", 2500, "the trials of each generated program on each path of the fast engine")
	firstProgram = flag.Int("first", 0, "the seed of the first generated program")
)

func programCount() int {
	if testing.Short() {
		return *programs / 10
	}
	return *programs
}

// eachSeed shares the programs out among parallel subtests.
func eachSeed(t *testing.T, check func(t *testing.T, seed int)) {
	workers, end := runtime.GOMAXPROCS(0), *firstProgram+programCount()
	for worker := range workers {
		t.Run(fmt.Sprint(worker), func(t *testing.T) {
			t.Parallel()
			for seed := *firstProgram + worker; seed < end; seed += workers {
				check(t, seed)
			}
		})
	}
}

func TestGeneratedPrograms(t *testing.T) {
	count := programCount()
	var verdicts [3]atomic.Int64
	t.Cleanup(func() {
		t.Logf("%d solved exactly, %d only sampled, %d with faults", verdicts[solved].Load(), verdicts[sampled].Load(), verdicts[faulted].Load())
		for path := batch.Fastest(); path < batch.Single; path++ {
			if played := onEachPath[path].Load(); played < int64(count)**each/2 {
				t.Errorf("only %d trials were played on the %v path", played, path)
			}
		}
		if 2*verdicts[solved].Load() < int64(count) {
			t.Error("fewer than half the programs were checked against exact odds")
		}
	})
	eachSeed(t, func(t *testing.T, seed int) { verdicts[checkGenerated(t, seed)].Add(1) })
}

func checkGenerated(t *testing.T, seed int) verdict {
	text := randomrule.File().Example(seed)
	defer func() {
		if r := recover(); r != nil {
			t.Errorf("program %d: panic: %v\n%s\n%s", seed, r, text, debug.Stack())
		}
	}()
	result, err := agree(lower(t, text, randomrule.Main), *each*2/5, *each)
	if err != nil {
		t.Errorf("program %d: %v\n%s", seed, err, text)
	}
	return result
}

// These cannot be solved, so each kind of lane is set against the machine, and that against the plain engine.
func TestGeneratedBusyPrograms(t *testing.T) {
	eachSeed(t, func(t *testing.T, seed int) {
		text, maxSteps := randomrule.Busy().Example(seed), int64(ir.DefaultMaxSteps)
		if seed%5 == 0 { // so few that some trials run out
			maxSteps = 10 << (seed / 5 % 7)
		}
		if err := lanesAgree(lower(t, text, randomrule.Main), maxSteps, tunings[seed%len(tunings)].Budgets); err != nil {
			t.Errorf("program %d: %v\n%s", seed, err, text)
		}
	})
}

func lanesAgree(p *ir.Program, maxSteps int64, budgets fast.Budgets) error {
	const trials = 300
	budgets.Path = batch.Single
	c, fault := playFast(p, trials, maxSteps, budgets)
	if reference, plainFault := play(plain.New(p, ir.DefaultMaxSteps), p, trials); fault == nil && plainFault == nil {
		if err := alike(reference, c); err != nil {
			return err
		}
	}
	return pathsAgree(p, trials, maxSteps, budgets, c, fault)
}
