<script lang="ts"></script>

<svg viewBox="0 0 8 8" width="8" fill="currentcolor" aria-hidden="true">
  <path d="M.5 2h7L4 6.5z" />
</svg>
