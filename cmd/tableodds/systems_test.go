package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

var builds = flag.String("systems", "", "the folder of builds for other systems; .ci/systems makes it")

// A system is the words that start a build of the program.
type system []string

// start leaves the output in files, as Wine's server holds pipes open.
func (s system) start(t *testing.T, args ...string) (cmd *exec.Cmd, output func() (stdout, stderr string)) {
	t.Helper()
	dir := t.TempDir()
	create := func(name string) *os.File {
		file, err := os.Create(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { file.Close() })
		return file
	}
	cmd = exec.CommandContext(t.Context(), s[0], slices.Concat(s[1:], args)...)
	cmd.Stdout, cmd.Stderr = create("out"), create("err")
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	return cmd, func() (string, string) { return contents(t, dir, "out"), contents(t, dir, "err") }
}

func (s system) run(t *testing.T, args ...string) string {
	t.Helper()
	cmd, output := s.start(t, args...)
	err := cmd.Wait()
	stdout, stderr := output()
	if err != nil {
		t.Fatalf("%q: %v\n%s", args, err, stderr)
	}
	return stdout
}

func contents(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// differs gives the first place where two JSON values differ. Whole numbers, and so all counts, must be
// equal; fractions may differ in their last digits. The command is quoted for each system's own shell.
func differs(at string, a, b any) string {
	switch a := a.(type) {
	case map[string]any:
		if b, ok := b.(map[string]any); ok && len(a) == len(b) {
			for _, key := range slices.Sorted(maps.Keys(a)) {
				if found := differs(at+"."+key, a[key], b[key]); found != "" && key != "command" && key != "version" {
					return found
				}
			}
			return ""
		}
	case []any:
		if b, ok := b.([]any); ok && len(a) == len(b) {
			for i := range a {
				if found := differs(fmt.Sprintf("%s[%d]", at, i), a[i], b[i]); found != "" {
					return found
				}
			}
			return ""
		}
	default:
		x, fraction := a.(float64)
		y, _ := b.(float64)
		if a == b || fraction && (x != math.Trunc(x) || y != math.Trunc(y)) && math.Abs(x-y) < 1e-9 {
			return ""
		}
	}
	return fmt.Sprintf("%s is %.200s, and here %.200s", at, fmt.Sprint(a), fmt.Sprint(b))
}

func mustAgree(t *testing.T, what, there, here string) {
	t.Helper()
	var a, b any
	if json.Unmarshal([]byte(there), &a) != nil || json.Unmarshal([]byte(here), &b) != nil {
		t.Fatalf("%s is not JSON:\n%.300s\n%.300s", what, there, here)
	}
	if found := differs("", a, b); found != "" {
		t.Errorf("%s: %s", what, found)
	}
}

func TestACountThatDiffersIsFound(t *testing.T) {
	result := func(count, p float64) any { return map[string]any{"outcomes": []any{count, p}} }
	if differs("", result(7, 0.25), result(7, 0.25+1e-15)) != "" || differs("", result(7, 0.25), result(8, 0.25)) == "" {
		t.Error("only a fraction's last digits may differ")
	}
}

// designersFolder moves to a new folder that holds the compared rule files, which it lists, and some tables.
func designersFolder(t *testing.T) (ruleFiles []string) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/systems")); err != nil {
		t.Fatal(err)
	}
	longGames, err := os.ReadFile("../../sim/testdata/long_games.odds")
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	ruleFiles, _ = filepath.Glob("*.odds")
	os.Mkdir("my game", 0o777)
	for name, text := range map[string]string{
		"my game/long.odds": string(longGames),
		"my game/fate.csv":  "\ufeff2d6;Result\r\n2-4;tué\r\n5-8;blessé\r\n9-12;unhurt\r\n",
		"my game/loot.md":   "| d6 | Loot |\n|---|---|\n| 1-5 | nothing |\n| 6 | gold |\n",
		"my game/UP.ODDS":   "use \"lib/rolls\"\r\ntable fate from \"fate.csv\"\r\nrule volley { return fate() }\r\n",
	} {
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return ruleFiles
}

func TestOtherSystems(t *testing.T) {
	if *builds == "" {
		t.Skip("run .ci/systems")
	}
	here := system{"tableodds"}
	for name, there := range map[string]system{
		"windows": {"wine", filepath.Join(*builds, "tableodds.exe")},
		"arm64":   {"qemu-aarch64", filepath.Join(*builds, "tableodds-arm64")},
	} {
		t.Run(name, func(t *testing.T) {
			lines := []string{
				"list",
				"run heroic_acts battle_companies -n 2k",
				`run leaders/die_of_death:exposure --variant all --figure 'P(result == "killed")'`,
				"run leaders/die_of_death:exposure --exact --figure P(result==killed)",
				"run 'my game/fate.csv' 'my game/loot.md' 'my game/UP.ODDS'",
				"run 'my game/long.odds' -n 10k",
				"run 4d6kh3 --engine plain -n 20k",
				"compare leaders/die_of_death:exposure",
			}
			for _, file := range designersFolder(t) {
				lines = append(lines, "run "+file+" --variant all -n 50k")
			}
			for _, line := range lines {
				args := words(line + " --format json")
				mustAgree(t, line, there.run(t, args...), here.run(t, args...))
			}

			report := "report -n 1k"
			if name == "arm64" { // emulated, solving the whole catalogue takes minutes
				report += " heroic_acts leaders/die_of_death"
			}
			there.run(t, words(report+" --out there")...)
			here.run(t, words(report+" --out here")...)
			mustAgree(t, "the report", contents(t, "there/results.json"), contents(t, "here/results.json"))
			if page := contents(t, "there/index.html"); !strings.Contains(page, "charts/") || !strings.Contains(contents(t, "there/results.json"), `"fast"`) {
				t.Error("the report has no charts, or is not from the fast engine")
			}
			for range 2 { // the second replaces the first
				there.run(t, "report", "my game", "-n", "1k", "--pdf", "--xlsx")
			}

			there.run(t, words("run siege.odds -n 100k --shard 1/2 --out part-1.json")...)
			here.run(t, words("run siege.odds -n 100k --shard 2/2 --out part-2.json")...)
			mustAgree(t, "the merged shards", there.run(t, words("merge part-*.json --format json")...), here.run(t, words("run siege.odds -n 100k --format json")...))

			const question = `{"file":"my game/UP.ODDS","rule":"volley","view":"distribution","trials":10000}`
			const route = "api/answer?format=json"
			mustAgree(t, "the workbench", string(askWorkbench(t, there.serve(t)+route, question)), string(askWorkbench(t, here.serve(t)+route, question)))
		})
	}
	t.Run("command prompt", commandPrompt)
	t.Run("double-click", doubleClick)
}

// doubleClick starts the program as Explorer does: with no arguments, in a console of its own. It ends with Wine's server.
func doubleClick(t *testing.T) {
	system{"wine"}.run(t, "start", "/unix", filepath.Join(*builds, "tableodds.exe"))
	for range 600 {
		if made, _ := filepath.Glob(filepath.Join(*builds, "wine/drive_c/users/*/Documents/tableodds")); made != nil {
			return
		}
		time.Sleep(100 * time.Millisecond)
	}
	t.Error("no folder was made in the user's documents")
}

// serve runs the workbench until the test ends, and returns its address.
func (s system) serve(t *testing.T) string {
	cmd, output := s.start(t, "serve", "--port", "0", "--no-open")
	t.Cleanup(func() { cmd.Wait() })
	for range 600 {
		stdout, _ := output()
		if url := regexp.MustCompile(`http://\S+/`).FindString(stdout); url != "" {
			return url
		}
		time.Sleep(100 * time.Millisecond)
	}
	t.Fatal(output())
	return ""
}

// commandPrompt types at Wine's cmd what the program prints for it.
func commandPrompt(t *testing.T) {
	designersFolder(t)
	t.Setenv("WINEPATH", *builds)
	typed := func(line string) string {
		os.WriteFile("typed.bat", []byte("@"+strings.ReplaceAll(line, "%", "%%")+"\r\n"), 0o666)
		cmd, output := system{"wine", "cmd", "/c", "typed.bat"}.start(t)
		cmd.Wait() // some are meant to fail
		stdout, stderr := output()
		return stdout + stderr
	}
	example := regexp.MustCompile(`tableodds trace .*--where.*`).FindString(typed("tableodds trace --help"))
	os.WriteFile("held.csv", nil, 0o666)
	for line, want := range map[string]string{
		example: `Result: "killed"`,
		`tableodds run leaders/die_of_death:exposure --exact --figure "P(result == 'killed')"`: "1/36",
		`tableodds check "my game\*.odds"`:                   `my game\UP.ODDS: `,
		`tableodds sensitivity siege.odds`:                   `--figure "P(lost)"`,
		`hold held.csv "tableodds run d6 -n 1T -o held.csv"`: "open in another program",
	} {
		if got := typed(line); !strings.Contains(got, want) {
			t.Errorf("%s lacks %s:\n%s", line, want, got)
		}
	}

	wine := system{"wine", filepath.Join(*builds, "tableodds.exe")}
	first := wine.run(t, "run", `my game\UP.ODDS:volley`, "--figure", `P(result != "unhurt")`, "--format", "json")
	var saved struct{ Command string }
	if json.Unmarshal([]byte(first), &saved); typed(saved.Command+" --format json") != first {
		t.Errorf("%s does not give the same results", saved.Command)
	}

	reader, writer, _ := os.Pipe()
	reader.Close()
	defer writer.Close()
	closed := exec.Command(wine[0], wine[1], "list")
	closed.Stdout = writer
	if closed.Run(); closed.ProcessState.ExitCode() != exitClosedPipe {
		t.Errorf("to a closed pipe: %v", closed.ProcessState)
	}
}
