// The table of runs, with a filter and a choice of runs to compare. Vue writes every value as text.
const ROWS_AT_FIRST = 100;

export default {
  props: { rows: Array },
  data: () => ({ filter: "", chosen: [], most: ROWS_AT_FIRST }),
  computed: {
    matching() {
      if (!this.filter) return this.rows;
      const words = this.filter.toLowerCase().split(/\s+/);
      const about = (row) => [row.name, row.player, row.rules, row.damage ? "damaged" : row.status].join(" ").toLowerCase();
      return this.rows.filter((row) => words.every((word) => about(row).includes(word)));
    },
    count() {
      const all = `${this.rows.length} ${this.rows.length === 1 ? "run" : "runs"}`;
      return this.matching.length === this.rows.length ? all : `${this.matching.length} of ${all}`;
    },
    comparison() {
      return "/compare?" + new URLSearchParams(this.chosen.map((name) => ["run", name]));
    },
  },
  methods: {
    address: (path, row) => `${path}?${new URLSearchParams({ run: row.name })}`.replaceAll("%2F", "/"),
  },
  template: `
    <div class="stack">
      <div class="split">
        <div class="cluster family-filter">
          <input v-model="filter" type="search" placeholder="Filter by name, player or rules" aria-label="Filter the runs">
          <span class="soft" role="status">{{ count }}</span>
        </div>
        <a v-if="chosen.length > 1" class="button primary" :href="comparison">Compare {{ chosen.length }} runs</a>
        <span v-else-if="rows.length > 1" class="soft">Tick two or more to compare them.</span>
      </div>
      <table class="family">
        <thead>
          <tr><td></td><th>Run</th><th>Player</th><th>Rules</th><th>Day</th><th class="number">Cash</th><td></td></tr>
        </thead>
        <tbody>
          <tr v-for="row in matching.slice(0, most)" :key="row.name" :class="{ branch: row.depth && !filter }" :style="{ '--depth': filter ? 0 : row.depth }">
            <td class="family-tick">
              <input v-if="!row.damage" v-model="chosen" :value="row.name" :disabled="row.sealed" type="checkbox" :aria-label="'Compare ' + row.name">
            </td>
            <th scope="row">
              <div class="family-name">
                <span v-if="row.damage">{{ row.name }}</span>
                <a v-else :href="address(row.sealed ? '/play' : '/replay', row)">{{ row.name }}</a>
                <span v-if="row.fork" class="soft">{{ row.fork }}</span>
                <span v-if="row.scored" class="chip accent">Scored</span>
              </div>
            </th>
            <td v-if="row.damage" colspan="5" class="family-damage"><span class="chip bad">Damaged</span> {{ row.damage }}</td>
            <template v-else>
              <td class="family-player">{{ row.player }}</td>
              <td class="family-rules">{{ row.rules }}</td>
              <td class="family-day"><span class="chip" :class="row.tone">{{ row.status }}</span></td>
              <td class="family-cash number">{{ row.cash }}</td>
              <td class="family-play"><a v-if="!row.ended" :href="address('/play', row)" :aria-label="'Play on in ' + row.name">Play on</a></td>
            </template>
          </tr>
        </tbody>
      </table>
      <button v-if="matching.length > most" type="button" class="button" @click="most = Infinity">Show all {{ matching.length }}</button>
    </div>`,
};
