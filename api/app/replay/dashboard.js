// Cards of figures. Each has a title, and any of a hint, rows by plan, named figures and lines of text.
export default {
  props: { cards: { type: Array, default: () => [] } },
  template: `
    <div class="grid dashboard">
      <section v-for="card in cards" :key="card.title" class="card" :class="{ 'dashboard-wide': card.lines }">
        <div class="card-head"><h2>{{ card.title }}</h2><p v-if="card.hint" class="soft">{{ card.hint }}</p></div>
        <div v-if="card.by_plan" class="by-plan" tabindex="0" role="group" :aria-label="card.title">
          <table>
            <tr><td></td><th v-for="plan in 'ABC'" class="number" scope="col">Plan {{ plan }}</th></tr>
            <tr v-for="(cells, name) in card.by_plan">
              <th scope="row">{{ name }}</th><td v-for="cell in cells" class="number">{{ cell }}</td>
            </tr>
          </table>
        </div>
        <dl v-if="card.facts" class="facts">
          <template v-for="(figure, name) in card.facts"><dt>{{ name }}</dt><dd class="number">{{ figure }}</dd></template>
        </dl>
        <p v-for="line in card.lines" class="prose">{{ line }}</p>
      </section>
    </div>`,
};
