package check

import (
	"maps"
	"slices"
	"strings"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

func (c *checker) mention(name *syntax.Name) value {
	if named := c.find(name.Key); named != nil {
		named.reads++
		if c.scope.call != nil && named.scope == c.globals {
			c.outsideReads = append(c.outsideReads, name)
		}
		if named.row != nil {
			return c.rowPool(name.Span, named.row, named.row.places)
		}
		return c.current(named, name.Span)
	}
	if c.functions[name.Key] == nil {
		switch name.Key {
		case "yes", "true":
			return value{node: plan.NewConst(name.Span, 1), kind: plan.YesNo}
		case "no", "false":
			return value{node: plan.NewConst(name.Span, 0), kind: plan.YesNo}
		case "cards":
			c.usesCards = true
			return value{list: &faceList{faces: plan.Uniform(allCards)}, kind: plan.Card}
		}
	}
	panic(c.unknownName(name))
}

// current returns a mention of a name, at no finer a scale than its value needs.
func (c *checker) current(named *slot, at syntax.Span) value {
	return c.rescaled(at, named.at(at), named.value.naturalKind())
}

// at returns a fresh mention of what the name stands for.
func (s state) at(span syntax.Span) value {
	v := s.value
	if v.natural = 0; s.variable != nil {
		v.node = plan.NewRef(span, s.variable, v.node)
	} else if constant, ok := v.node.(*plan.Const); ok {
		v.node = plan.NewConst(span, constant.N)
	} else if list, ok := v.node.(*plan.List); ok {
		v.node = &plan.List{PoolFacts: list.PoolFacts, Faces: list.Faces}
		v.node.About().Span = span
	}
	return v
}

// knownNames returns the keys of the names that can be mentioned here.
func (c *checker) knownNames() []string {
	keys := slices.Collect(maps.Keys(c.globals.slots))
	for s := c.scope; s != nil && s != c.globals; s = s.parent {
		keys = slices.AppendSeq(keys, maps.Keys(s.slots))
	}
	return slices.DeleteFunc(keys, func(key string) bool { return c.find(key) == nil || c.find(key).inRow })
}

func (c *checker) unknownName(name *syntax.Name) *syntax.Error {
	if own := c.functions[name.Key]; own != nil {
		fault := name.Errorf("%s is a function, so it needs brackets", name.Short()).WithHint("Call it as: %s", own.example())
		if len(own.Params) == 0 {
			return fault.WithEdit(name.Span, "%s()", name.Text())
		}
		return fault
	}
	fault, key := name.Errorf("unknown name %q", name.Short()), name.Key
	for s := c.scope; s != nil; s = s.parent {
		if given := s.ended[key]; given != nil {
			return fault.WithHint("The name on line %d ends with its block. "+
				"Give it a first value above the block, or in every branch of an if … else.", given.Line())
		}
	}
	if len(c.file.Fors) == 2 && c.file.Fors[0].Name.Key == key {
		return fault.WithHint("Two fors make a grid, so the values of the second cannot depend on the first.")
	}
	if c.givenLater(key) {
		if c.scope.call != nil {
			return fault.WithHint("A function reads only its own names, and those that are given above its definition.")
		}
		return fault.WithHint("A name can be used only below the statement that gives it.")
	}
	if f, ok := functionNamed(key); ok {
		return name.Errorf("%s is a function, so it needs brackets", f.name).WithHint("Write, for example: %s", f.example)
	}
	if dice := c.asDice(key); dice != "" {
		return fault.WithHint("For dice, put the name in brackets: %s", dice).WithEdit(name.Span, "%s", dice)
	}
	if key == "d" {
		return fault.WithHint("Dice need their number of sides right after the d, as in d6.")
	}
	if i := c.wordIndex(key); i >= 0 {
		return fault.WithHint("A word goes in double quotes: %q", c.words[i]).WithEdit(name.Span, `"%s"`, name.Text())
	}
	switch known, likely := nearest(key, c.knownNames()); {
	case likely:
		return didYouMean(fault, c.find(known).name.Text())
	case len(key) > 1 && key[0] == 'd' && '0' <= key[1] && key[1] <= '9':
		return fault.WithHint("It does not read as dice either, whose suffixes are kh, kl, dh, dl, ro, rr, !, !! and cs.")
	case known != "":
		return fault.WithHint("The nearest name is %s. A new one needs a value on a line above.", c.find(known).name.Short())
	}
	return fault.WithHint("Give it a value on a line above, as in %[1]s = d6. If it is a word, put it in double quotes.", name.Short())
}

func (c *checker) givenLater(key string) bool {
	_, given := c.globals.lastGiven[key]
	for s := c.scope; s != nil && !given; s = s.parent {
		_, given = s.lastGiven[key]
	}
	return given
}

// asDice respells a word such as nd6 or dn, where n is a known name, or returns "".
func (c *checker) asDice(word string) string {
	if sides, ok := strings.CutPrefix(word, "d"); ok && c.find(sides) != nil {
		return "d(" + c.find(sides).name.Short() + ")"
	}
	letters := strings.TrimRight(word, "0123456789")
	if count, ok := strings.CutSuffix(letters, "d"); ok && letters != word && c.find(count) != nil {
		return "(" + c.find(count).name.Short() + ")d" + word[len(letters):]
	}
	return ""
}
