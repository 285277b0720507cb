package main

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"time"

	"github.com/tableodds/tableodds/rules"
	"github.com/tableodds/tableodds/sim"
)

const (
	sweptRule   = "benchmarks/workloads/small.odds:opposed"
	sweepTrials = 10_000 // a case
)

// sweep is a job of 100 cases for each of so many skills.
func (b *bench) sweep(skills, workers int) job {
	return b.engine(sweptRule, sim.Fast, workers, fmt.Sprintf("skill=1..%d", skills), "difficulty=1..100")
}

func (b *bench) workers() error {
	if runtime.GOMAXPROCS(0) < 2 {
		fmt.Fprintln(b.out, "\nTwo workers against one: not measured, as there is only one core.")
		return nil
	}
	t := b.table("Two workers against one, on the fast engine", "workload", "trials", "one", "two", "speed-up", "ceiling")
	for _, w := range b.chosen(allWorkloads()) {
		one, two := b.engine(w.target, sim.Fast, 1), b.engine(w.target, sim.Fast, 2)
		trials, err := b.trialsLasting(one, 2*time.Second)
		if err != nil {
			return err
		}
		took, err := b.inTurn(task{one, trials}, task{two, trials}, task{one.sideBySide, trials})
		if err != nil {
			return err
		}
		t.row(w.name, count(float64(trials)), duration(took[0]), duration(took[1]), b.atLeast(took[0]/took[1], 1.8, times), times(took[0]/took[2]))
	}
	if err := t.print(); err != nil {
		return err
	}
	return b.manyCases()
}

// manyCases sets no target for the speed-up: building a case makes garbage, and one
// worker already has the second core to collect it.
func (b *bench) manyCases() error {
	trials := b.scaled(sweepTrials)
	took, err := b.inTurn(task{b.sweep(100, 1), trials}, task{b.sweep(100, 2), trials})
	if err != nil {
		return err
	}
	before := processorSeconds()
	start := time.Now()
	if err := b.sweep(100, 2)(trials); err != nil {
		return err
	}
	busy := "not measured on this system"
	if used := processorSeconds() - before; used > 0 {
		busy = b.atLeast(used/time.Since(start).Seconds(), 1.8, digits)
	}
	t := b.table("A sweep of 10,000 small cases", "trials a case", "one worker", "two", "speed-up", "cores busy with two")
	t.row(count(float64(trials)), duration(took[0]), duration(took[1]), times(took[0]/took[1]), busy)
	return t.print()
}

// sideBySide plays half the trials in each of two runs that share nothing, to show what the machine allows.
func (j job) sideBySide(trials int64) error {
	other := make(chan error)
	go func() { other <- j(trials / 2) }()
	return errors.Join(j(trials/2), <-other)
}

func (b *bench) growth() error {
	t := b.table("Ten times the work, on one worker", "what grows", "before", "after", "cost")
	duel := b.engine("sim/testdata/duel.odds:to_the_death", sim.Fast, 1)
	for _, g := range []struct {
		name                     string
		small, large             job
		smallTrials, largeTrials int64
	}{
		{"trials: 10M to 100M duels", duel, duel, 10 * million, 100 * million},
		{"cases: 1,000 to 10,000", b.sweep(10, 1), b.sweep(100, 1), sweepTrials, sweepTrials},
		{"file: 95 kB to 950 kB", b.longFile(95_000), b.longFile(950_000), 1000, 1000},
	} {
		took, err := b.inTurn(task{g.small, b.scaled(g.smallTrials)}, task{g.large, b.scaled(g.largeTrials)})
		if err != nil {
			return err
		}
		t.row(g.name, duration(took[0]), duration(took[1]), b.under(took[1]/took[0], 12, times))
	}
	return t.print()
}

// longFile is a job that checks a file of about so many bytes, and plays a rule that uses all of it.
func (b *bench) longFile(size int) job {
	var tables, calls strings.Builder
	for i := 0; tables.Len()+calls.Len() < size; i++ {
		fmt.Fprintf(&tables, "table event_%d(bonus) on 2d6 + bonus {\n  <= 4: 0\n  5-9: %d\n  10+: d6\n}\n", i, i%7)
		fmt.Fprintf(&calls, "  total += event_%d(%d)\n", i, i%3)
	}
	text := []byte("rule events {\n  let total = 0\n" + calls.String() + "  return total\n}\n" + tables.String())
	return func(trials int64) error {
		file, err := new(rules.Loader).Parse("long.odds", text)
		if err != nil {
			return err
		}
		_, err = sim.Sweep{Rules: file.Rules}.Run(b.ctx, sim.Options{Trials: trials, Workers: 1})
		return err
	}
}
