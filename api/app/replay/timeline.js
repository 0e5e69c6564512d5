// The slider over a run's days. `wanted` is the day in the address, or null while the page follows the latest.
const ONE_MOVE_MILLISECONDS = 400; // steps in quicker succession share one place in the browser's history

// A rule for the charts' cursors alone, since a variable on the root would restyle the whole page.
const cursors = new CSSStyleSheet();
document.adoptedStyleSheets.push(cursors);

const dayIn = (parameters) => (/^\d{1,18}$/.test(parameters.get("day") ?? "") ? Number(parameters.get("day")) : null);

export default {
  props: { last: Number, ended: Boolean, fork: Number, marks: Array },
  data: () => ({ wanted: dayIn(new URLSearchParams(location.search)), movedAt: -Infinity }),
  computed: {
    day() {
      return Math.min(this.wanted ?? this.last, this.last);
    },
    share() {
      return this.day / (this.last || 1);
    },
    markPath() {
      return this.marks.map((day) => `M${day} 0v1`).join("");
    },
    earlier() {
      return this.marks.findLast((day) => day < this.day);
    },
    later() {
      return this.marks.find((day) => day > this.day);
    },
  },
  watch: {
    share: { immediate: true, handler: (share) => cursors.replaceSync(`.chart-cursor { --day-share: ${share}; }`) },
  },
  mounted() {
    addEventListener("ceosim-address", (event) => (this.wanted = dayIn(event.detail)));
  },
  methods: {
    inAddress(day) {
      return { day: day >= this.last && !this.ended ? null : Math.max(0, Math.min(day, this.last)) };
    },
    drag(event) {
      ceosim.preview(this.inAddress(event.target.valueAsNumber));
    },
    go(day) {
      if (day === undefined) return;
      ceosim.go(this.inAddress(day), performance.now() - this.movedAt < ONE_MOVE_MILLISECONDS);
      this.movedAt = performance.now();
    },
  },
  template: `
    <section class="card timeline" aria-label="Timeline">
      <div class="timeline-day">
        <strong>Day {{ day }}</strong>
        <span v-if="ended" class="soft">of {{ last }}</span>
        <span v-else-if="wanted === null" class="soft timeline-live">Following the latest</span>
        <button v-else type="button" class="day-link" @click="go(last)">To the latest, day {{ last }}</button>
      </div>
      <div class="timeline-track" :style="{ '--share': share }">
        <input type="range" min="0" :max="last" :value="day" aria-label="Day" @input="drag" @change="go($event.target.valueAsNumber)">
        <svg :viewBox="'0 0 ' + (last || 1) + ' 1'" preserveAspectRatio="none" aria-hidden="true">
          <path :d="markPath" />
          <path v-if="fork !== null" class="timeline-fork" :d="'M' + fork + ' -.3v1.8'" />
        </svg>
      </div>
      <div class="timeline-steps">
        <button type="button" title="Earlier decisions" aria-label="Earlier decisions" :aria-disabled="earlier === undefined" @click="go(earlier)"><q-icon name="first_page" /></button>
        <button type="button" title="The day before" aria-label="The day before" :aria-disabled="day === 0" @click="go(day - 1)"><q-icon name="chevron_left" /></button>
        <button type="button" title="The day after" aria-label="The day after" :aria-disabled="day === last" @click="go(day + 1)"><q-icon name="chevron_right" /></button>
        <button type="button" title="Later decisions" aria-label="Later decisions" :aria-disabled="later === undefined" @click="go(later)"><q-icon name="last_page" /></button>
      </div>
    </section>`,
};
