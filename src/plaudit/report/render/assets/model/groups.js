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

// How many of `reviews` each group has in each of `width` strata, as one row for each group.
function tallyOf({ count, starts, groupOf }, reviews, { width, stratum }) {
  const [cells, totals, latest] = [count * width, count, count].map((length) => new Int32Array(length));
  const sizes = new Int32Array(width);
  for (let place = 0; place < reviews.length; place++) {
    const review = reviews[place];
    const column = width > 1 ? stratum[review] : 0;
    sizes[column]++;
    for (let entry = starts[review]; entry < starts[review + 1]; entry++) {
      const group = groupOf[entry];
      if (group < 0 || latest[group] === review + 1) continue;
      latest[group] = review + 1;
      totals[group]++;
      cells[group * width + column]++;
    }
  }
  return { totals, sizes, row: (group) => cells.subarray(group * width, (group + 1) * width) };
}

const ONE_STRATUM = { width: 1 };

// Products differ in stars and in complaints, so each review is compared within the largest product that shows it.
// `products` come largest first.
function strataOf(products) {
  const stratum = new Int32Array(columns.day.length);
  for (let place = products.length; place > 0; place--)
    for (const review of products[place - 1].reviews) stratum[review] = place;
  return { width: products.length + 1, stratum };
}
