// The words that mark each rating in the whole export, kept where they still do so among the filtered reviews.
const FEWEST_WORD_USES = 3;

// For each such word, the reviews that use it.
const starWordUses = once(() => {
  const words = union(...facts.starWords.map((star) => star.words));
  const places = new Map(words.map((word, place) => [fold(word), place]));
  const placeOf = Int32Array.from(foldedVocabulary(), (spelling) => places.get(spelling.trim()) ?? -1);
  const [{ words: numbers, firstWord }, uses] = [columns, emptyLists(words.length)];
  for (const review of everyReview()) {
    for (let at = firstWord[review]; at < firstWord[review + 1]; at++) {
      const place = placeOf[numbers[at]];
      if (place >= 0 && uses[place].at(-1) !== review) uses[place].push(review);
    }
  }
  // The vocabulary is cut at spaces, so a word of a script without them is searched for.
  const holding = (word) => Array.from(everyReview()).filter((review) => foldedText(review).includes(word));
  return new Map(words.map((word, place) => [word, UNSPACED_LETTER.test(word) ? holding(word) : uses[place]]));
});

function among(reviews) {
  const flags = new Uint8Array(columns.day.length);
  for (const review of reviews) flags[review] = 1;
  return (review) => flags[review];
}

function starWordsOf(survey) {
  const [passes, byStars] = [among(survey.reviews), splitBy(facets().stars, survey.reviews)];
  const rows = facts.starWords.map(({ stars, words }) => {
    const total = byStars[stars - 1].length;
    const found = words.flatMap((word) => {
      const uses = starWordUses().get(word).filter(passes);
      const count = uses.filter((review) => wholeStars(review) === stars).length;
      return count >= FEWEST_WORD_USES && count / total >= uses.length / survey.total ? { word, count } : [];
    });
    return { stars, words: found };
  });
  return rows.filter((row) => row.words.length);
}
