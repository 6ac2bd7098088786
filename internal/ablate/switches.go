package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"
)

const probePackage = "github.com/cif/cif/internal/ablate/probe"

// answers are the types by whose zero value a rule says that it does not hold.
var answers = []string{"bool", "Reason", "reason.Reason", "Fault"}

// addSwitches gives a switch to each rule of a file. A rule is a function whose
// last result is one of the answers, or a step: a function with no result.
func addSwitches(path, source string) (string, error) {
	file, err := parser.ParseFile(token.NewFileSet(), path, source, 0)
	if err != nil {
		return "", err
	}
	var out, declarations strings.Builder
	copied := 0
	replace := func(from, to token.Pos, text string) {
		out.WriteString(source[copied:from-file.FileStart] + text)
		copied = int(to - file.FileStart)
	}
	replace(file.Name.End(), file.Name.End(), fmt.Sprintf("; import ablateProbe %q", probePackage))
	for _, declaration := range file.Decls {
		f, ok := declaration.(*ast.FuncDecl)
		if !ok || !isRule(f) {
			continue
		}
		name := ruleName(f)
		rule := "ablate_" + strings.ReplaceAll(name, ".", "_")
		fmt.Fprintf(&declarations, "var %s = ablateProbe.New(%q)\n", rule, file.Name.Name+"/"+filepath.Base(path)+":"+name)
		start := f.Body.Lbrace + 1
		if f.Type.Results == nil {
			replace(start, start, fmt.Sprintf("if %s.Skip() { return };", rule))
			continue
		}
		results, answer := nameResults(f.Type.Results)
		replace(f.Type.Results.Pos(), start, fmt.Sprintf("(%s) { defer ablateProbe.Answer(%s, &%s);", results, rule, answer))
	}
	if declarations.Len() == 0 {
		return source, nil
	}
	return out.String() + source[copied:] + declarations.String(), nil
}

func isRule(f *ast.FuncDecl) bool {
	if f.Type.Results == nil {
		return f.Name.Name != "init"
	}
	results := f.Type.Results.List
	return slices.Contains(answers, types.ExprString(results[len(results)-1].Type))
}

// ruleName returns the name of a function, after the type of its receiver.
func ruleName(f *ast.FuncDecl) string {
	if f.Recv == nil {
		return f.Name.Name
	}
	receiver, _, _ := strings.Cut(types.ExprString(f.Recv.List[0].Type), "[")
	return strings.TrimPrefix(receiver, "*") + "." + f.Name.Name
}

// nameResults returns a list of results in which each has a name, and the last name.
func nameResults(results *ast.FieldList) (list, last string) {
	var named []string
	for i, field := range results.List {
		names := field.Names
		if names == nil {
			names = []*ast.Ident{{Name: fmt.Sprint("ablateResult", i)}}
		}
		for _, name := range names {
			last = name.Name
			named = append(named, last+" "+types.ExprString(field.Type))
		}
	}
	return strings.Join(named, ", "), last
}
