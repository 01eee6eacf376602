const SECTIONS = {
  fix: fixSection,
  trends: trendsSection,
  praise: praiseSection,
  products: productsSection,
  words: wordsSection,
  disagreements: disagreementsSection,
};

function show(product) {
  const view = { ...(product == null ? data.overall : data.products[product]), product };
  byId("product").value = product ?? "";
  byId("scope").hidden = product == null;
  byId("summary-rows").hidden = product != null;
  if (product != null) byId("scope").replaceChildren(html("bdi", {}, view.name), ` · ${counted(view.analyzed, "review")}`);
  for (const part of ["fix", "trend"]) {
    byId(`summary-${part}`).replaceChildren(...view.summary[part].map((sentence) => html("p", {}, sentence)));
  }
  byId("summary-praise").textContent = view.summary.praise.join(" ");
  for (const [id, draw] of Object.entries(SECTIONS)) {
    byId(id).querySelector(".body").replaceWith(html("div", { class: "body" }, draw(view)));
    byId(id).hidden = false;
  }
}

function goToProduct(product) {
  show(product);
  byId("product").focus();
  scrollTo(0, 0);
}

byId("filter").hidden = data.productCount < 2;
byId("product").append(
  html("option", { value: "" }, "All products"),
  ...data.products.map((product, value) =>
    html("option", { value }, `${shorten(product.name, 110)} (${number(product.analyzed)})`),
  ),
);
byId("product").addEventListener("change", ({ target }) => show(target.value === "" ? null : Number(target.value)));
byId("quotes").addEventListener("click", ({ target }) => target === byId("quotes") && target.close());
show(null);
