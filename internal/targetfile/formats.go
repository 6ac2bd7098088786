package targetfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"sort"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Each format is parsed into YAML's tree, whose nodes know their lines.

// parseLines reads a URL from each line. A word that starts with # begins a comment.
func parseLines(text string) (*yaml.Node, error) {
	list := &yaml.Node{Kind: yaml.SequenceNode}
	for i, line := range strings.Split(text, "\n") {
		words := strings.Fields(line)
		if len(words) == 0 || words[0][0] == '#' {
			continue
		}
		item := &yaml.Node{Kind: yaml.ScalarNode, Value: words[0], Line: i + 1}
		if len(words) > 1 && words[1][0] != '#' {
			return nil, mistake(item, "a line must hold one URL, with %%20 for a space")
		}
		list.Content = append(list.Content, item)
	}
	return list, nil
}

func parseYAML(text string) (*yaml.Node, error) {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	list := &yaml.Node{Kind: yaml.SequenceNode}
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return list, nil
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %s", brokenLine(text, err), yamlProblem(err))
		}
		root := document.Content[0]
		if root.Kind != yaml.SequenceNode && root.Tag != nullTag {
			return root, nil
		}
		list.Content = append(list.Content, root.Content...)
	}
}

// yamlPrefix matches what comes before the problem in an error of YAML's parser.
var yamlPrefix = regexp.MustCompile(`^yaml: (line \d+: )?`)

func yamlProblem(err error) string { return yamlPrefix.ReplaceAllString(err.Error(), "") }

// brokenLine returns the line from which on the text fails with err. The parser
// itself names the start of the list around the mistake, or no line at all.
func brokenLine(text string, err error) int {
	lines := strings.SplitAfter(text, "\n")
	return 1 + sort.Search(len(lines)-1, func(last int) bool {
		decoder := yaml.NewDecoder(strings.NewReader(strings.Join(lines[:last+1], "")))
		for {
			if failure := decoder.Decode(new(yaml.Node)); failure != nil {
				return failure.Error() == err.Error()
			}
		}
	})
}

// parseJSON does not use YAML's parser, which refuses some of JSON's escapes.
func parseJSON(text string) (*yaml.Node, error) {
	err := json.Unmarshal([]byte(text), new(json.RawMessage))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		before := text[:max(syntax.Offset-1, 0)]
		return nil, fmt.Errorf("line %d: %w", 1+strings.Count(before, "\n"), err)
	}
	r := jsonReader{decoder: json.NewDecoder(strings.NewReader(text)), text: text, line: 1}
	r.decoder.UseNumber()
	return r.node()
}

type jsonReader struct {
	decoder *json.Decoder
	text    string
	// line is that of the text at offset.
	line   int
	offset int64
}

func (r *jsonReader) node() (*yaml.Node, error) {
	token, err := r.decoder.Token()
	if err != nil {
		return nil, err
	}
	r.line += strings.Count(r.text[r.offset:r.decoder.InputOffset()], "\n")
	r.offset = r.decoder.InputOffset()

	n := &yaml.Node{Kind: yaml.ScalarNode, Line: r.line}
	switch token {
	case json.Delim('['):
		n.Kind = yaml.SequenceNode
	case json.Delim('{'):
		n.Kind = yaml.MappingNode
	case nil:
		n.Tag = nullTag
		return n, nil
	default:
		n.Value = fmt.Sprint(token)
		return n, nil
	}
	for r.decoder.More() {
		child, err := r.node()
		if err != nil {
			return nil, err
		}
		n.Content = append(n.Content, child)
	}
	_, err = r.decoder.Token() // the closing bracket
	return n, err
}
