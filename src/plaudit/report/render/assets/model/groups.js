// A grouping puts each review's entries (statements or opinions) in groups (issues, kinds or topics).
const grouping = (count, starts, groupOf) => ({ count, starts, groupOf });

const issueGrouping = (book) => grouping(book.issues.length, columns.firstStatement, book.issueOf);
const kindGrouping = () => grouping(facts.kinds.length, columns.firstStatement, columns.statementKind);
const topicGrouping = remembering(2, (isPraise) => {
  const onSide = (topic, opinion) => (columns.opinionIsPraise[opinion] === Number(isPraise) ? topic : -1);
  return grouping(facts.topics.length, columns.firstOpinion, columns.opinionTopic.map(onSide));
});

// For each group, those of `reviews` that are in it.
function membersOf({ count, starts, groupOf }, reviews) {
  const members = emptyLists(count);
  for (const review of reviews) {
    for (let entry = starts[review]; entry < starts[review + 1]; entry++) {
      const group = groupOf[entry] >= 0 && members[groupOf[entry]];
      if (group && group[group.length - 1] !== review) group.push(review);
    }
  }
  return members;
}

// Products differ in stars and in complaints, so each review is compared within the largest product that shows it.
function strataOf(reviews, filter) {
  const { column, sets, names } = facets().product;
  const sizes = splitBy(facets().product, reviews).map((part) => part.length);
  const wanted = filter.product && new Set(filter.product);
  const chosen = (set) => set.filter((product) => !wanted || wanted.has(names[product]));
  const largest = (set) =>
    set.reduce(
      (best, one) => (sizes[one] > sizes[best] || (sizes[one] === sizes[best] && one < best) ? one : best),
      set[0],
    );
  const ofSet = sets.map((set) => (largest(chosen(set)) ?? -1) + 1);
  return (review) => ofSet[column[review]];
}

function countBy(keyOf, reviews) {
  const counts = new Map();
  for (const review of reviews) counts.set(keyOf(review), (counts.get(keyOf(review)) ?? 0) + 1);
  return counts;
}
