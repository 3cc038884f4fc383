from django.urls import path

from playhead_server.tenancy.signon import account_views as account
from playhead_server.tenancy.signon import reset_views as resets

urlpatterns = [
    path("account", account.AccountView.as_view()),
    path("account/password", account.PasswordView.as_view()),
    path("account/totp", account.TotpView.as_view()),
    path("account/totp/confirm", account.TotpConfirmationView.as_view()),
    path("account/totp/disable", account.TotpDisablingView.as_view()),
    path("account/recovery-codes", account.RecoveryCodesView.as_view()),
    path("password-reset", resets.ForgottenPasswordView.as_view()),
    path("password-reset/complete", resets.PasswordResetView.as_view()),
    path("members/<uuid:member_id>/password-reset", resets.MemberPasswordResetView.as_view()),
]
