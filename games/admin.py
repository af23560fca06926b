"""The operator's view of the rooms. It shows no key and no card."""

from typing import Any

from django.contrib import admin
from django.contrib.admin.forms import AdminAuthenticationForm
from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import Prefetch, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import URLPattern, path
from django.utils.timesince import timesince

from .cleanup import delete_rows
from .codes import find_code
from .engine import stored
from .limits import SIGN_INS
from .models import ROOM_DAYS, Connection, Replay, Room, SaveSlot, Worker
from .views.visitor import address_of


class ThrottledSignIn(AdminAuthenticationForm):
    def clean(self) -> dict[str, Any]:
        assert self.request is not None
        address = address_of(self.request)
        if not SIGN_INS.take(address):
            raise ValidationError("Too many sign-in attempts. Try again in 15 minutes.")
        cleaned = super().clean()
        if self.user_cache:
            SIGN_INS.give_back(address)
        return cleaned


admin.site.login_form = ThrottledSignIn
admin.site.site_header = admin.site.site_title = "Speed"
admin.site.enable_nav_sidebar = False  # the list of rooms needs the width


class ExpiredFilter(admin.SimpleListFilter):
    title = "expiry"
    parameter_name = "expired"

    def lookups(self, request: HttpRequest, model_admin: object) -> list[tuple[str, str]]:
        return [("yes", "Expired")]

    def queryset(self, request: HttpRequest, queryset: Any) -> Any:
        return queryset.expired() if self.value() == "yes" else queryset


@admin.register(Room)
class RoomAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    list_display = fields = readonly_fields = ("code", "age", "last_active", "phase", "seats_taken", "connected")
    list_filter = [ExpiredFilter]
    ordering = ["-last_active"]
    search_fields = ["code"]
    search_help_text = "A room's code, or its link."

    @admin.display(ordering="-created_at")
    def age(self, room: Room) -> str:
        return timesince(room.created_at)

    def phase(self, room: Room) -> str:
        try:
            table = stored.load(room.state)
        except stored.NewerFormat:
            return "in a newer format"
        return "damaged" if table is None or table.damaged else table.phase.value

    def seats_taken(self, room: Room) -> str:
        return f"{len(room.seats.all())} of 2"

    def connected(self, room: Room) -> str:
        seats = [connection.seat for connection in room.connections.all()]
        present = [f"seat {seat}" for seat in (0, 1) if seat in seats]
        if watchers := seats.count(None):
            present.append(f"{watchers} watcher{pluralize(watchers)}")
        return ", ".join(present) or "nobody"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Room]:
        return Room.objects.prefetch_related("seats", Prefetch("connections", Connection.objects.live()))

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> tuple[Any, bool]:
        return super().get_search_results(request, queryset, find_code(search_term) or search_term)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Room | None = None) -> bool:
        return False

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        return [f"Room {room.code}, connected: {self.connected(room)}" for room in objs], {}, set(), []

    def delete_model(self, request: HttpRequest, obj: Room) -> None:
        delete_rows(Room.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Room]) -> None:
        delete_rows(queryset.prefetch_related(None))

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        live = Connection.objects.live()
        totals = {
            "Rooms": Room.objects.count(),
            "Expired": Room.objects.expired().count(),
            "Tables in use": live.values("table").distinct().count(),
            "Players": live.filter(seat__isnull=False).count(),
            "Watchers": live.filter(seat=None).count(),
            "Save slots": SaveSlot.objects.count(),
            "Replays": Replay.objects.count(),
            "Workers": Worker.objects.live().count(),
        }
        return super().changelist_view(request, {"totals": totals, "may_delete": self.has_delete_permission(request)})

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.delete_expired)
        return [path("delete-expired/", view, name="games_room_delete_expired"), *super().get_urls()]

    def delete_expired(self, request: HttpRequest) -> HttpResponse:
        if not self.has_delete_permission(request):
            raise PermissionDenied
        if request.method == "POST":
            count = delete_rows(Room.objects.expired())
            self.message_user(request, f"Deleted {count} expired room{pluralize(count)}.")
            return redirect("admin:games_room_changelist")
        context = {"title": "Delete expired rooms", "count": Room.objects.expired().count(), "days": ROOM_DAYS}
        return render(request, "admin/games/room/delete_expired.html", self.admin_site.each_context(request) | context)
