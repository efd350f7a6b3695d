// Recording what a sample of left-out posts really held. A second answer corrects the first.

import { save } from "../saving.js";
import { all, call } from "../site.js";
import { advance, focusOn, listen, move } from "./keys.js";

listen({
  j: () => move(1),
  k: () => move(-1),
  check(button) {
    const item = button.closest(".item");
    save(async () => {
      await call("/api/screening/checks", { post: item.id, kind: item.dataset.kind, found: button.value });
      for (const one of all("[aria-pressed]", item)) one.ariaPressed = one === button;
      advance(item, () => true);
    });
  },
});
focusOn(all(".item").find((item) => !item.querySelector("[aria-pressed=true]")), false);
