function listen() {
  addEventListener("hashchange", drawAddress);
  addEventListener("beforeprint", drawForPrint);
  addEventListener("afterprint", () => refill(byId("paper")));
  byId("drawer").addEventListener("close", () => state.open && !byId("drawer").open && go({}));
  byId("drawer").addEventListener("mousedown", ({ target }) => target === byId("drawer") && go({}));
  // The address holds the state, so a skip link must not replace it.
  for (const link of document.querySelectorAll("[data-skip]")) {
    link.addEventListener("click", (event) => {
      event.preventDefault();
      byId(link.dataset.skip).focus();
    });
  }
}

// The page of `plaudit serve` answers, and can then make the report again with a corrected topics file.
function greetFrame() {
  addEventListener("message", ({ source, data }) => {
    if (source !== parent || data?.type !== "plaudit:can-remake") return;
    canRemake = true;
    refill(byId("corrections"), correctionsBar());
  });
  parent.postMessage({ type: "plaudit:ready" }, "*");
}

document.body.classList.add("loading");
unpack()
  .then(() => {
    buildFilterBar();
    drawAddress();
    listen();
    byId("scope").setAttribute("aria-live", "polite");
    document.body.classList.add("ready");
    if (parent !== window) greetFrame();
    setTimeout(prepareSearch);
  })
  .finally(() => document.body.classList.remove("loading"));
